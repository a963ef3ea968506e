// A propositional formula that grows between SAT calls, and the only door to CaDiCaL.
//
// Gates fold constants, including whatever the solver has already fixed, so that a directive which
// cannot apply costs no clause. Each variable carries a guess at its value in the best answer: the
// solver tries it first, and the encoder follows the guesses to choose which recipes to read.
#pragma once

#include <cstdint>
#include <exception>
#include <initializer_list>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace CaDiCaL {
class Solver;
}

namespace weft::solve {

struct Lit {
    int code = -1;

    constexpr Lit operator~() const { return {-code}; }
    [[nodiscard]] constexpr std::size_t variable() const { return code < 0 ? -code : code; }
    constexpr auto operator<=>(const Lit&) const = default;
};

constexpr Lit yes{1};
constexpr Lit no{-1};

using Lits = std::vector<Lit>;

// A value for each variable. Those made after it was taken are false.
class Assignment {
public:
    bool operator[](Lit lit) const {
        return (lit.variable() < values_.size() && values_[lit.variable()] != 0) == (lit.code > 0);
    }

private:
    friend class Formula;
    std::vector<char> values_;
};

class OutOfPatience : public std::exception {};

class Formula {
public:
    Formula();
    Formula(const Formula&) = delete;
    Formula& operator=(const Formula&) = delete;
    ~Formula();

    Lit fresh(bool guess = false);
    [[nodiscard]] bool guess(Lit lit) const { return guesses_[lit]; }
    void expect(Lit lit);                       // guesses that `lit` holds
    void expect(const Assignment& assignment);  // guesses all of it

    void add(std::span<const Lit> clause);
    void add(std::initializer_list<Lit> clause) { add(std::span(clause.begin(), clause.size())); }
    void imply(Lit condition, Lit consequence) { add({~condition, consequence}); }
    void imply_any(Lit condition, std::span<const Lit> consequences);
    void forbid(std::span<const Lit> together);
    void at_most_one(std::span<const Lit> lits, Lit condition = yes);

    Lit both(Lit a, Lit b);
    Lit either(Lit a, Lit b) { return ~both(~a, ~b); }
    Lit all_of(Lits lits);
    Lit any_of(Lits lits);

    // `yes` or `no` if every model agrees on `lit`, as far as is known without search; else `lit`.
    [[nodiscard]] Lit settled(Lit lit) const;

    // After that much more Size::work, solve() throws OutOfPatience. 0 is no limit.
    void allow(std::size_t work) { patience_ = work == 0 ? 0 : size_.work + work; }
    bool solve(std::span<const Lit> assumptions);
    [[nodiscard]] const Assignment& model() const { return model_; }  // after a true solve()
    // After a false solve(): those of its assumptions that cannot hold together.
    [[nodiscard]] Lits core(std::span<const Lit> assumptions) const;

    struct Size {
        std::size_t variables = 0, clauses = 0, calls = 0, work = 0;
    };
    [[nodiscard]] const Size& size() const { return size_; }

private:
    std::unique_ptr<CaDiCaL::Solver> solver_;
    Assignment guesses_;
    Assignment model_;
    Lits unannounced_;  // guesses that the solver has not been told
    Lits scratch_;
    std::unordered_map<std::uint64_t, Lit> gates_;
    Size size_;
    std::size_t patience_ = 0;
};

}  // namespace weft::solve

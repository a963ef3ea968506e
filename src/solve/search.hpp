// Looks for real answers in a Relaxation, reading as little of the unwritten problem as it can.
#pragma once

#include <set>
#include <span>

#include "solve/relaxation.hpp"

namespace weft::solve {

class Search {
public:
    enum class Outcome : std::uint8_t {
        found,    // the formula's model is a real answer
        refined,  // the problem grew: try again
        refuted,  // core() cannot hold, whatever the unwritten part says
    };

    explicit Search(Relaxation& problem) : problem_(problem) {}

    // One step towards an answer in which all of `wanted` hold.
    Outcome attempt(std::span<const Lit> wanted);
    [[nodiscard]] const Lits& core() const { return core_; }

    // Finds a cheap answer quickly, with no claim that it is the best. False if there is none.
    bool find_good_answer();

    // Unknowns that were let loose for one question should not be for the next.
    void forget() { admitted_.clear(); }

private:
    [[nodiscard]] Lits denials(const Lits& unknowns) const;
    bool admit(std::span<const Lit> failed);
    bool doubt(std::set<Lit>& doubted);

    Relaxation& problem_;
    std::set<Lit> admitted_;
    Lits core_;
};

}  // namespace weft::solve

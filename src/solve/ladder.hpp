// One choice among ranked options (versions, targets), as "the rank is at least k" for each k.
//
// A variable for each option would need an at-most-one constraint and a sum for its cost. Here a
// range of neighbouring options is two literals, and the cost is the number of rungs that hold.
#pragma once

#include <span>

#include "solve/formula.hpp"

namespace weft::solve {

class Ladder {
public:
    Ladder() = default;
    Ladder(Formula& formula, std::size_t options) : options_(options) {
        for (std::size_t k = 1; k < options; ++k) {
            rungs_.push_back(formula.fresh());
            formula.imply(at_least(k), at_least(k - 1));
        }
    }

    [[nodiscard]] std::span<const Lit> rungs() const { return rungs_; }

    [[nodiscard]] Lit at_least(std::size_t rank) const {
        if (rank >= options_) return no;
        return rank == 0 ? yes : rungs_[rank - 1];
    }

    [[nodiscard]] std::size_t chosen(const Assignment& model) const {
        std::size_t rank = 0;
        while (model[at_least(rank + 1)]) ++rank;
        return rank;
    }

    // Appends literals that all hold exactly when `accepts` the chosen rank.
    void test(Formula& formula, Lits& conjuncts, auto&& accepts) const {
        if (options_ == 0) conjuncts.push_back(no);
        for_each_gap(accepts,
                     [&](Lit from, Lit past) { conjuncts.push_back(formula.either(~from, past)); });
    }

    // Under `condition`, the rank must be one that `accepts` takes.
    void restrict(Formula& formula, Lit condition, auto&& accepts) const {
        const bool likely = formula.guess(condition);
        for_each_gap(accepts, [&](Lit from, Lit past) {
            formula.add({~condition, ~from, past});
            if (!likely || !formula.guess(from) || formula.guess(past) || past == no) return;
            for (const Lit rung : rungs_) {
                formula.expect(rung);
                if (rung == past) break;
            }
        });
    }

private:
    // Calls `visit` with the two rungs around each run of ranks that `accepts` refuses.
    void for_each_gap(auto&& accepts, auto&& visit) const {
        for (std::size_t rank = 0; rank < options_; ++rank) {
            if (accepts(rank)) continue;
            const std::size_t from = rank;
            while (++rank < options_ && !accepts(rank)) {
            }
            visit(at_least(from), at_least(rank));
        }
    }

    std::size_t options_ = 0;
    Lits rungs_;
};

}  // namespace weft::solve

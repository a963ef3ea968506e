// The pieces below the encoder, each against a truth table.
#include "solve/formula.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "solve/counter.hpp"
#include "solve/ladder.hpp"
#include "solve/optimise.hpp"

namespace weft::solve {
namespace {

std::size_t below(std::size_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

Lits inputs(Formula& formula, std::size_t count) {
    Lits lits;
    while (lits.size() < count) lits.push_back(formula.fresh());
    return lits;
}

bool bit(unsigned bits, std::size_t place) {
    return (bits >> place & 1U) != 0;
}

// Whether `lits` can have the values of `bits` while `also` holds.
bool allows(Formula& formula, Lits lits, unsigned bits, Lit also = yes) {
    for (std::size_t i = 0; i < lits.size(); ++i) lits[i] = bit(bits, i) ? lits[i] : ~lits[i];
    lits.push_back(also);
    return formula.solve(lits);
}

TEST(Formula, GatesEqualTheirTruthTables) {
    EXPECT_TRUE(rc::check([] {
        Formula formula;
        const Lits free = inputs(formula, 3);
        // Each literal with its value on the eight rows.
        std::vector<std::pair<Lit, unsigned>> known{
            {yes, 0xFF}, {free[0], 0xAA}, {free[1], 0xCC}, {free[2], 0xF0}};
        for (int gates = 0; gates < 8; ++gates) {
            Lits operands;
            unsigned all = 0xFF;
            unsigned any = 0;
            for (std::size_t n = below(5); n > 0; --n) {
                const auto [lit, table] = known[below(known.size())];
                const bool is_negated = below(2) == 1;
                operands.push_back(is_negated ? ~lit : lit);
                all &= is_negated ? ~table : table;
                any |= is_negated ? ~table : table;
            }
            known.emplace_back(formula.all_of(operands), all);
            known.emplace_back(formula.any_of(operands), any);
        }
        for (const auto& [lit, table] : known) {
            for (unsigned row = 0; row < 8; ++row) {
                RC_ASSERT(allows(formula, free, row, lit) == bit(table, row));
                RC_ASSERT(allows(formula, free, row, ~lit) != bit(table, row));
            }
        }
    }));
}

TEST(Formula, AtMostOneHoldsOnlyUnderItsCondition) {
    for (std::size_t size = 0; size <= 11; ++size) {
        Formula formula;
        const Lit condition = formula.fresh();
        const Lits lits = inputs(formula, size);
        formula.at_most_one(lits, condition);
        for (unsigned bits = 0; bits < 1U << size; ++bits) {
            ASSERT_EQ(allows(formula, lits, bits, condition), std::popcount(bits) <= 1) << bits;
            ASSERT_TRUE(allows(formula, lits, bits, ~condition)) << bits;
        }
    }
}

TEST(Formula, ACoreLeavesOutWhatPlaysNoPart) {
    Formula formula;
    const Lits lits = inputs(formula, 4);
    formula.imply(lits[0], lits[1]);
    formula.imply(lits[1], ~lits[3]);
    const Lits assumed{lits[0], lits[2], lits[3]};
    ASSERT_FALSE(formula.solve(assumed));
    EXPECT_EQ(formula.core(assumed), (Lits{lits[0], lits[3]}));
}

TEST(Counter, IsForcedExactlyWhenEnoughHold) {
    for (std::size_t size = 1; size <= 7; ++size) {
        Formula formula;
        const Lits lits = inputs(formula, size);
        Counter counter(lits);
        for (std::size_t count = 0; count <= size + 1; ++count) {
            const Lit reached = counter.at_least(formula, count);
            for (unsigned bits = 0; bits < 1U << size; ++bits) {
                ASSERT_EQ(allows(formula, lits, bits, ~reached),
                          std::cmp_less(std::popcount(bits), count));
            }
        }
    }
}

TEST(Ladder, TestsAndRestrictsAnySetOfRanks) {
    for (std::size_t size = 1; size <= 5; ++size) {
        for (unsigned set = 0; set < 1U << size; ++set) {
            Formula formula;
            const Ladder ladder(formula, size);
            const auto accepts = [&](std::size_t rank) { return bit(set, rank); };
            Lits conjuncts;
            ladder.test(formula, conjuncts, accepts);
            const Lit is_accepted = formula.all_of(conjuncts);
            const Lit restricted = formula.fresh(true);
            ladder.restrict(formula, restricted, accepts);
            for (std::size_t rank = 0; rank < size; ++rank) {
                Lits at_rank{ladder.at_least(rank), ~ladder.at_least(rank + 1)};
                ASSERT_TRUE(formula.solve(at_rank));
                EXPECT_EQ(ladder.chosen(formula.model()), rank);
                EXPECT_EQ(formula.model()[is_accepted], accepts(rank));
                at_rank.push_back(restricted);
                EXPECT_EQ(formula.solve(at_rank), accepts(rank));
            }
        }
    }
}

// Random clauses and costs over eight variables. Some clauses are kept back until a model breaks
// one, as the encoder keeps back recipes.
class Puzzle final : public Relaxation {
public:
    Puzzle() : lits_(inputs(formula_, size)) {
        for (std::size_t n = below(16); n > 0; --n) {
            const Lits& clause = clauses_.emplace_back(Lits{any_lit(), any_lit(), any_lit()});
            if (below(2) == 0) formula_.add(clause);
        }
        constexpr std::array levels{level_of(Cost::requirement), level_of(Cost::variants, true),
                                    level_of(Cost::builds), level_of(Cost::edge_versions)};
        for (std::size_t n = below(24); n > 0; --n) {
            Lits& rungs = rungs_.emplace_back(Lits{any_lit()});
            if (below(4) == 0) {
                rungs.push_back(any_lit());
                formula_.add(clauses_.emplace_back(Lits{~rungs[1], rungs[0]}));
            }
            objective_[levels[below(levels.size())]].push_back(
                {below(2) == 0 ? yes : any_lit(), 1 + static_cast<long>(below(4)), rungs});
        }
    }

    Formula& formula() override { return formula_; }
    [[nodiscard]] const Objective& objective() const override { return objective_; }
    [[nodiscard]] Lits stubs() const override { return {}; }
    [[nodiscard]] Lits rumours() const override { return {}; }
    std::size_t examine(Lit /*unknown*/) override { return 1; }

    bool refine(const Assignment& model) override {
        const Lits* clause = broken_by(bits_of(model));
        if (clause != nullptr) formula_.add(*clause);
        return clause != nullptr;
    }

    [[nodiscard]] unsigned bits_of(const Assignment& model) const {
        unsigned bits = 0;
        for (std::size_t i = 0; i < size; ++i) bits |= model[lits_[i]] ? 1U << i : 0;
        return bits;
    }

    [[nodiscard]] std::optional<Costs> costs_of(unsigned bits) const {
        if (broken_by(bits) != nullptr) return std::nullopt;
        Costs costs{};
        for (std::size_t level = 0; level < level_count; ++level) {
            for (const Term& term : objective_[level]) {
                for (const Lit rung : term.rungs) {
                    if (holds(term.condition, bits) && holds(rung, bits))
                        costs[level] += term.weight;
                }
            }
        }
        return costs;
    }

    static constexpr std::size_t size = 8;

private:
    [[nodiscard]] Lit any_lit() const {
        const Lit lit = lits_[below(size)];
        return below(2) == 0 ? lit : ~lit;
    }
    [[nodiscard]] bool holds(Lit lit, unsigned bits) const {
        return lit == yes || bit(bits, lit.variable() - lits_[0].variable()) == (lit.code > 0);
    }
    [[nodiscard]] const Lits* broken_by(unsigned bits) const {
        const auto found = std::ranges::find_if(clauses_, [&](const Lits& clause) {
            return std::ranges::none_of(clause, [&](Lit lit) { return holds(lit, bits); });
        });
        return found == clauses_.end() ? nullptr : &*found;
    }

    Formula formula_;
    Lits lits_;
    std::vector<Lits> clauses_;
    std::deque<Lits> rungs_;
    Objective objective_;
};

TEST(Optimise, FindsTheLeastCostsLevelByLevel) {
    EXPECT_TRUE(rc::check([] {
        Puzzle puzzle;
        std::optional<Costs> least;
        for (unsigned bits = 0; bits < 1U << Puzzle::size; ++bits) {
            const std::optional<Costs> costs = puzzle.costs_of(bits);
            if (costs && (!least || *costs < *least)) least = costs;
        }
        const std::optional<Optimum> optimum = optimise(puzzle);
        RC_ASSERT(optimum.has_value() == least.has_value());
        if (!optimum) return;
        RC_ASSERT(optimum->costs == *least);
        RC_ASSERT(puzzle.costs_of(puzzle.bits_of(optimum->model)).value() == *least);
    }));
}

}  // namespace
}  // namespace weft::solve

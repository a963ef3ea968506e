// Each level is minimised from below by unsatisfiable cores (the OLL algorithm). A core stays true
// as the formula grows, so nothing is lost when a model turns out to need more recipes. A level is
// done when a real answer meets its lower bound, and is then frozen into the formula.
#include "solve/optimise.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "solve/counter.hpp"
#include "solve/search.hpp"

namespace weft::solve {
namespace {

// One level's cost, rewritten as `proven()` plus a weighted sum of literals not yet known to hold.
class Bound {
public:
    Bound(Formula& formula, const std::vector<Term>& terms) : formula_(formula), terms_(terms) {}

    [[nodiscard]] long proven() const { return proven_; }

    // The literals that must hold for the cost to be no more than proven().
    Lits conditions() {
        for (; terms_seen_ < terms_.size(); ++terms_seen_) {
            const auto rung = [this, term = terms_[terms_seen_]](std::size_t k) {
                return k < term.rungs.size() ? formula_.both(term.condition, term.rungs[k]) : no;
            };
            climb({rung, 0, terms_[terms_seen_].weight});
        }
        // What propagation has decided needs no SAT call.
        Lits forced;
        std::erase_if(open_, [&](const auto& entry) {
            const Lit value = formula_.settled(entry.first);
            if (value == yes) forced.push_back(~entry.first);
            return value == no;
        });
        for (const Lit condition : forced) raise(std::span(&condition, 1));

        Lits result;
        for (const auto& [lit, rest] : open_) result.push_back(~lit);
        return result;
    }

    // Takes in that the conditions in `core` cannot all hold.
    void raise(std::span<const Lit> core) {
        Lits costly;
        long least = open_.at(~core.front()).weight;
        for (const Lit condition : core) {
            costly.push_back(~condition);
            least = std::min(least, open_.at(~condition).weight);
        }
        proven_ += least;
        formula_.add(costly);

        std::vector<Climb> next;
        for (const Lit lit : costly) {
            Open& open = open_.at(lit);
            open.weight -= least;
            if (open.weight > 0) continue;
            std::ranges::move(open.above, std::back_inserter(next));
            open_.erase(lit);
        }
        // One of them is now paid for; each further one costs again.
        const auto rung = [this, counter = std::make_shared<Counter>(costly)](std::size_t k) {
            return counter->at_least(formula_, k);
        };
        next.push_back({rung, 2, least});
        for (Climb& rest : next) climb(std::move(rest));
    }

private:
    // The rungs of a ladder from `position` up. Only the lowest need be assumed false.
    struct Climb {
        std::function<Lit(std::size_t)> rung;
        std::size_t position;
        long weight;
    };
    struct Open {
        long weight = 0;
        std::vector<Climb> above;
    };

    void climb(Climb ladder) {
        Lit lit = no;
        while ((lit = formula_.settled(ladder.rung(ladder.position++))) == yes) {
            proven_ += ladder.weight;
        }
        if (lit == no) return;
        Open& open = open_[lit];
        open.weight += ladder.weight;
        open.above.push_back(std::move(ladder));
    }

    Formula& formula_;
    const std::vector<Term>& terms_;
    std::size_t terms_seen_ = 0;
    std::map<Lit, Open> open_;
    long proven_ = 0;
};

class Optimiser {
public:
    explicit Optimiser(Relaxation& problem)
        : problem_(problem), formula_(problem.formula()), search_(problem) {}

    std::optional<Optimum> run() {
        if (!search_.find_good_answer()) return std::nullopt;
        keep_model();
        for (std::size_t level = 0; level < level_count; ++level) minimise(level);
        return std::move(best_);
    }

private:
    void minimise(std::size_t level) {
        search_.forget();
        if (best_.costs[level] > 0) {
            Bound bound(formula_, problem_.objective()[level]);
            Lits conditions = bound.conditions();
            while (bound.proven() < best_.costs[level]) {
                switch (search_.attempt(conditions)) {
                    case Search::Outcome::found:
                        keep_model();
                        break;
                    case Search::Outcome::refined:
                        freeze_new_terms(level);
                        break;
                    case Search::Outcome::refuted:
                        bound.raise(search_.core());
                        break;
                }
                conditions = bound.conditions();
            }
            for (const Lit condition : conditions) formula_.add({condition});
            frozen_[level] = problem_.objective()[level].size();
        }
        freeze_new_terms(level + 1);
    }

    // A finished level has no cost to spare for terms that come later.
    void freeze_new_terms(std::size_t levels) {
        for (std::size_t level = 0; level < levels; ++level) {
            const std::vector<Term>& terms = problem_.objective()[level];
            for (std::size_t& i = frozen_[level]; i < terms.size(); ++i) {
                formula_.imply(terms[i].condition, ~terms[i].rungs.front());
            }
        }
    }

    void keep_model() {
        best_ = {formula_.model(), {}};
        for (std::size_t level = 0; level < level_count; ++level) {
            for (const Term& term : problem_.objective()[level]) {
                best_.costs[level] += term.value(best_.model);
            }
        }
        formula_.expect(best_.model);
    }

    Relaxation& problem_;
    Formula& formula_;
    Search search_;
    Optimum best_;
    std::array<std::size_t, level_count> frozen_{};
};

}  // namespace

std::optional<Optimum> optimise(Relaxation& problem) {
    return Optimiser(problem).run();
}

}  // namespace weft::solve

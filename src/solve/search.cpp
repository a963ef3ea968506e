#include "solve/search.hpp"

#include <algorithm>

namespace weft::solve {

// Unknowns are assumed false until one is found to stand in the way: left free from the start,
// they would be used for no reason, and each use has a recipe read.
Lits Search::denials(const Lits& unknowns) const {
    Lits denied;
    for (const Lit unknown : unknowns) {
        if (!admitted_.contains(unknown)) denied.push_back(~unknown);
    }
    return denied;
}

// Of the unknowns that stand in the way, lets loose those that are cheap to look into.
bool Search::admit(std::span<const Lit> failed) {
    constexpr std::size_t few = 8;
    std::vector<std::pair<std::size_t, Lit>> by_effort;
    for (const Lit denial : failed) by_effort.emplace_back(problem_.examine(~denial), ~denial);
    std::ranges::sort(by_effort);
    for (const auto& [effort, unknown] : by_effort) {
        if (effort > std::max(few, 2 * by_effort.front().first)) break;
        admitted_.insert(unknown);
    }
    return !failed.empty();
}

// A rumour that had to be admitted to prove a bound may be used by a model that has no need of it.
// So one that is in use is denied again, once, before hundreds of recipes are read for it.
bool Search::doubt(std::set<Lit>& doubted) {
    const Assignment& model = problem_.formula().model();
    bool any = false;
    for (const Lit rumour : problem_.rumours()) {
        if (!model[rumour] || !doubted.insert(rumour).second) continue;
        any = admitted_.erase(rumour) > 0 || any;
    }
    return any;
}

Search::Outcome Search::attempt(std::span<const Lit> wanted) {
    Formula& formula = problem_.formula();
    std::set<Lit> doubted;
    while (true) {
        Lits denied = denials(problem_.rumours());
        std::ranges::copy(denials(problem_.stubs()), std::back_inserter(denied));
        Lits assumptions(wanted.begin(), wanted.end());
        assumptions.insert(assumptions.end(), denied.begin(), denied.end());
        if (formula.solve(assumptions)) {
            if (doubt(doubted)) continue;
            return problem_.refine(formula.model()) ? Outcome::refined : Outcome::found;
        }
        core_ = formula.core(wanted);
        if (!admit(formula.core(denied))) return Outcome::refuted;
    }
}

// Wishes every cost above the number of duplicates away, and gives up the least important wish
// of each clash. Stubs are free, so that all those on one frontier are read in one round.
bool Search::find_good_answer() {
    Formula& formula = problem_.formula();
    constexpr std::size_t patience = 16;  // beyond it, wishes are given up wholesale
    std::size_t clashes = 0;
    std::set<Lit> given_up;
    while (true) {
        Lits wishes;
        for (std::size_t level = 0; level <= level_of(Cost::duplicates); ++level) {
            for (const Term& term : problem_.objective()[level]) {
                // Nodes that are expected to be built would clash with this, one at a time.
                if (level == level_of(Cost::builds) && formula.guess(term.condition)) continue;
                const Lit wish = ~formula.both(term.condition, term.rungs.front());
                if (wish.variable() != 1 && !given_up.contains(wish)) wishes.push_back(wish);
            }
        }
        const Lits denied = denials(problem_.rumours());
        Lits assumptions = denied;
        assumptions.insert(assumptions.end(), wishes.begin(), wishes.end());

        if (formula.solve(assumptions)) {
            if (problem_.refine(formula.model())) continue;
            return true;
        }
        if (const Lits clash = formula.core(wishes); !clash.empty()) {
            given_up.insert(clash.back());
            if (given_up.size() > patience) given_up.insert(clash.begin(), clash.end());
            if (++clashes > 2 * patience) given_up.insert(wishes.begin(), wishes.end());
        } else if (!admit(formula.core(denied))) {
            return false;
        }
    }
}

}  // namespace weft::solve

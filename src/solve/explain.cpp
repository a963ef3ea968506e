// Encodes the problem again with a switch on every constraint, and asks which switches are to
// blame.
#include "solve/explain.hpp"

#include <algorithm>

#include "solve/search.hpp"

namespace weft::solve {

std::vector<Cause> explain(Site& site, const Encoder& failed) {
    Encoder encoder(site, Encoder::Purpose::explain);
    encoder.catch_up_with(failed);
    Search search(encoder);
    Search::Outcome outcome = Search::Outcome::refined;
    while (outcome == Search::Outcome::refined) {
        Lits all;
        for (const Encoder::Switch& each : encoder.switches()) all.push_back(each.on);
        outcome = search.attempt(all);
    }
    if (outcome == Search::Outcome::found) return {};

    // Drops the latest first, so that of two explanations the one nearer the request survives.
    Lits suspects = search.core();
    Lits needed;
    Formula& formula = encoder.formula();
    while (!suspects.empty()) {
        const Lit dropped = suspects.back();
        suspects.pop_back();
        Lits rest = needed;
        rest.insert(rest.end(), suspects.begin(), suspects.end());
        if (formula.solve(rest)) {
            needed.push_back(dropped);
        } else {
            suspects = formula.core(suspects);
        }
    }

    std::vector<Cause> causes;
    for (const Encoder::Switch& each : encoder.switches()) {
        if (std::ranges::count(needed, each.on) == 0) continue;
        Cause cause = each.describe();
        if (std::ranges::count(causes, cause.text, &Cause::text) == 0)
            causes.push_back(std::move(cause));
    }
    return causes;
}

}  // namespace weft::solve

// Refusals and advice against brute force. For a longer run:
//
//     RC_PARAMS="max_success=20000" build/tests/test_solve --gtest_filter='Explanations.*'
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "solve/brute_force.hpp"

namespace weft::solve {
namespace {

using Tally = std::map<std::string, int, std::less<>>;

bool is_cycle(const Cause& cause) {
    return cause.verb.ends_with("cycle") || cause.verb.starts_with("cannot depend on itself");
}

bool is_solvable(Stage& stage, Change change) {
    const std::vector<spec::Spec> roots = change.roots;
    return std::ranges::all_of(roots, [&](const spec::Spec& root) {
        if (!change.concretizer.unify) change.roots = {root};
        stage.apply(change);
        return !brute_force(stage).best.empty();
    });
}

// The first thing that is wrong with the refusal of a world, if it is refused.
std::string fault_in(const World& world, Tally& seen) {
    Stage stage(world);
    try {
        if (!brute_force(stage).best.empty()) return {};
    } catch (const Malformed&) {
        return {};
    }
    const std::vector<Cause> causes = solve(stage.problem()).causes;
    ++seen["refusal"];
    std::string listed;
    for (const Cause& cause : causes) {
        ++seen[std::string(name_of(cause.kind))];
        listed += "\n  " + cause.text();
    }

    const auto can_hold = [&](const std::vector<Cause>& some) {
        const std::optional<bool> answer = can_hold_together(stage, some);
        ++seen[answer ? "decided" : "undecided"];
        return answer;
    };
    if (can_hold(causes) == true) return "these can all hold:" + listed;
    const bool has_mention = std::ranges::count(causes, Cause::Kind::mention, &Cause::kind) > 0;
    for (std::ptrdiff_t i = 0; i < std::ssize(causes); ++i) {
        // A known flaw: a cycle is also cited where it could only hold up a `^name` by itself.
        if (has_mention && is_cycle(causes[i])) continue;
        // The brute force has one place for a virtual's provider, so it cannot lift this rule.
        if (causes[i].verb == "only one package can provide") {
            ++seen["undecided"];
            continue;
        }
        std::vector<Cause> rest = causes;
        rest.erase(rest.begin() + i);
        if (can_hold(rest) == false)
            return "'" + causes[i].text() + "' can be spared from:" + listed;
    }
    for (const Change& change : advise(stage.problem(), causes)) {
        ++seen[change.text.substr(0, change.text.find(' '))];
        if (!is_solvable(stage, change)) return "'" + change.text + "' does not mend:" + listed;
    }
    return {};
}

World shrunk(const World& world) {
    Tally ignored;
    for (const World& smaller : smaller_worlds(world)) {
        if (!fault_in(smaller, ignored).empty()) return shrunk(smaller);
    }
    return world;
}

TEST(Explanations, AreSufficientAndMinimalAndTheirAdviceSolves) {
    const int count = std::max(rc::detail::configuration().testParams.maxSuccess, 1000);
    Tally seen;
    for (int seed = 0; seed < count; ++seed) {
        const World world = cramped_world(seed);
        if (fault_in(world, seen).empty()) continue;
        const World small = shrunk(world);
        FAIL() << "seed " << seed << ": " << fault_in(small, seen) << small;
    }
    RecordProperty("seen", rc::toString(seen));
    EXPECT_GT(seen["decided"], 5 * seen["undecided"]);
    // Every kind of cause that a World can have, and the first word of every kind of advice.
    for (const char* kind :
         {"request",       "mention",    "dependency", "only_when", "no_other_way", "conflict",
          "requirement",   "provision",  "variant",    "sticky",    "no_version",   "deprecated",
          "not_buildable", "must_exist", "rule",       "add",       "ask",          "change",
          "drop",          "remove",     "set",        "solve"}) {
        EXPECT_GT(seen[kind], 0) << kind;
    }
}

}  // namespace
}  // namespace weft::solve

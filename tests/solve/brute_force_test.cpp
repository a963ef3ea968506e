// The solver against brute force. For a longer run, or another seed:
//
//     RC_PARAMS="seed=7 max_success=20000" build/tests/test_solve --gtest_filter='BruteForce.*'
#include "solve/brute_force.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <sstream>

namespace weft::solve {
namespace {

rc::Gen<World> worlds() {
    const auto seeds = rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    return rc::gen::shrink(rc::gen::map(seeds, random_world), [](const World& world) {
        return rc::seq::fromContainer(smaller_worlds(world));
    });
}

std::vector<std::string> hashes(const Solution& solution) {
    std::vector<std::string> result;
    for (const spec::NodePtr& root : solution.roots) result.push_back(root->hash);
    return result;
}

std::optional<Verdict> verdict_on(const Stage& stage, bool demands_are_free = true) {
    try {
        return brute_force(stage, demands_are_free);
    } catch (const Malformed&) {
        return std::nullopt;
    }
}

void agrees(const World& world) {
    const Stage stage(world);
    const std::optional<Verdict> verdict = verdict_on(stage);
    RC_PRE(verdict.has_value());
    const Solution solution = solve_or_refuse(stage.problem());
    const Picture picture = picture_of(solution, stage);
    RC_LOG() << "solver: " << rc::toString(picture) << "\nbest: " << rc::toString(verdict->best);
    for (const Cause& cause : solution.causes) RC_LOG() << "\ncause: " << cause.text();

    RC_ASSERT(solution.roots.empty() == verdict->best.empty());
    RC_ASSERT(solution.roots.empty() != solution.causes.empty());
    RC_ASSERT(bill_of(solution) == verdict->bill);
    RC_ASSERT(picture.empty() || verdict->best.contains(picture));
    RC_ASSERT(hashes(solve_or_refuse(Stage(world).problem())) == hashes(solution));
}

// rc::check would try 100 cases, which is too few.
TEST(BruteForce, FindsNoBetterAnswer) {
    auto params = rc::detail::configuration().testParams;
    params.maxSuccess = std::max(params.maxSuccess, 1000);
    const auto result =
        rc::detail::checkTestable([] { agrees(*worlds()); }, rc::detail::TestMetadata{}, params);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

TEST(BruteForce, IsGivenWorldsOfEveryKind) {
    constexpr int count = 500;
    std::map<std::string, int> seen;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
        const Stage stage(random_world(seed));
        const std::optional<Verdict> verdict = verdict_on(stage);
        if (!verdict) continue;
        ++seen[verdict->best.empty() ? "unsolvable" : "solvable"];
        if (verdict->best.empty()) continue;
        seen["reuse"] += verdict->reuses ? 1 : 0;
        seen["external"] += verdict->has_external ? 1 : 0;
        seen["provider"] += verdict->has_provider ? 1 : 0;
        for (const auto& [criterion, cost] : verdict->bill) ++seen[criterion];

        const Verdict unwaived = brute_force(stage, false);
        seen["waiver"] += unwaived.bill != verdict->bill ? 1 : 0;
        const auto goes_far = [](const Picture& picture) { return picture.contains("link1"); };
        const bool is_worth_it = std::ranges::all_of(verdict->best, goes_far) &&
                                 std::ranges::none_of(unwaived.best, goes_far);
        seen["long detour for a waiver"] += is_worth_it ? 1 : 0;
    }
    RecordProperty("seen", rc::toString(seen));
    EXPECT_GT(seen["solvable"], count / 2);
    for (const char* kind : {"unsolvable", "reuse", "external", "provider", "waiver",
                             "requirement weight", "variant penalty (non-roots)",
                             "version badness (non roots)", "version badness (roots)"}) {
        EXPECT_GT(seen[kind], count / 30) << kind;
    }
    for (const char* kind :
         {"long detour for a waiver", "deprecated versions used", "variant penalty (roots)",
          "variant penalty (non-roots), reused", "version badness (non roots), reused"}) {
        EXPECT_GT(seen[kind], count / 250) << kind;
    }
}

}  // namespace
}  // namespace weft::solve

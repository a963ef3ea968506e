#include "build/forecast.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/file.hpp"
#include "build/history.hpp"
#include "build/pace.hpp"

namespace weft::build {
namespace {

using testing::ElementsAre;

Plan plan_of(const std::vector<std::vector<std::size_t>>& needs) {
    Plan plan;
    for (const auto& each : needs) plan.push_back({.action = Step::Action::build, .needs = each});
    return plan;
}

TEST(Forecast, TheChainThatTakesLongestComesFirst) {
    const auto plan = plan_of({{}, {0}, {1}, {}});
    EXPECT_THAT(by_urgency(plan, std::vector<Work>{{1}, {1}, {1}, {1}}, {}),
                ElementsAre(0, 1, 2, 3));
    const std::vector<Work> work{{1}, {1}, {1}, {0, 10}};
    EXPECT_THAT(by_urgency(plan, work, {.each = 2}), ElementsAre(3, 0, 1, 2));
    EXPECT_THAT(by_urgency(plan, work, {.each = 20}), ElementsAre(0, 1, 2, 3));
}

TEST(Forecast, BuildsShareTheSlotsOfOneHost) {
    const auto plan = plan_of({{}, {}, {0, 1}});
    const std::vector<Work> work{{10, 0}, {2, 40}, {1, 8}};
    EXPECT_NEAR(forecast(plan, work, {}).seconds, 61, 1e-6);
    // The second has three slots from 2 to 10, and then four for the 16 seconds of work left.
    EXPECT_NEAR(forecast(plan, work, {.each = 4}).seconds, 14 + 3, 1e-6);
    const auto apart = forecast(plan, work, {.hosts = 128, .each = 4});
    EXPECT_NEAR(apart.seconds, 12 + 3, 1e-6);
    EXPECT_NE(apart.turns[0].host, apart.turns[1].host);
}

TEST(Forecast, WhatHasBegunKeepsItsSlot) {
    const std::vector<Work> work{{100}, Work{10}.after(4, 1)};
    EXPECT_NEAR(forecast(plan_of({{}, {}}), work, {}).turns[0].start, 6, 1e-6);
}

TEST(Forecast, WorkIsReadFromATiming) {
    const auto work = Work::of({.seconds = 30, .cpu_seconds = 100, .slots = 8});
    EXPECT_NEAR(work.serial, 20, 1e-6);
    EXPECT_NEAR(work.parallel, 80, 1e-6);
    EXPECT_NEAR(work.after(25, 8).parallel, 40, 1e-6);
    EXPECT_GT(work.after(1000, 8).seconds_on(8), 0);
    EXPECT_EQ(Work::of({.seconds = 30, .cpu_seconds = 1, .slots = 8}).seconds_on(64), 30);
    EXPECT_EQ(Work::of({.seconds = 30, .cpu_seconds = 30, .slots = 1}).seconds_on(1), 30);
}

RC_GTEST_PROP(Forecast, KeepsOrderAndSlotsAndGrahamsBound, ()) {
    const Slots slots{*rc::gen::inRange(1, 5), *rc::gen::inRange(1, 5)};
    std::vector<std::vector<std::size_t>> needs(*rc::gen::inRange(0, 30));
    std::vector<Work> work;
    std::vector<double> chains;
    double total = 0;
    double longest = 0;
    for (std::size_t i = 0; i < needs.size(); ++i) {
        work.push_back({1.0 * *rc::gen::inRange(0, 9), 1.0 * *rc::gen::inRange(0, 30)});
        if (i > 0 && *rc::gen::arbitrary<bool>()) needs[i] = {*rc::gen::inRange<std::size_t>(0, i)};
        total += work[i].seconds_on(1);
        chains.push_back(work[i].seconds_on(1) + (needs[i].empty() ? 0 : chains[needs[i][0]]));
        longest = std::max(longest, chains[i]);
    }
    const auto [turns, seconds] = forecast(plan_of(needs), work, slots);
    const double packed = total / (slots.hosts * slots.each);
    RC_ASSERT(seconds > packed - 1e-6 && seconds < packed + longest + 1e-6);
    for (std::size_t i = 0; i < needs.size(); ++i) {
        const auto& turn = turns[i];
        RC_ASSERT(turn.end - turn.start > work[i].seconds_on(slots.each) - 1e-6);
        for (const auto need : needs[i]) RC_ASSERT(turns[need].end <= turn.start);
        const auto is_beside = [&](const Forecast::Turn& other) {
            return other.host == turn.host && other.start <= turn.start && turn.start < other.end;
        };
        RC_ASSERT(std::ranges::count_if(turns, is_beside) <= slots.each);
    }
}

class HistoryTest : public testing::Test {
protected:
    HistoryTest() {
        for (const auto& store : {own, upstream}) make_folders(store / ".weft");
    }

    static spec::NodePtr package(const std::string& name, const std::string& version = "1",
                                 std::vector<spec::Dependency> dependencies = {}) {
        return spec::seal({.name = name,
                           .version = spec::Version::parse(version),
                           .dependencies = std::move(dependencies)});
    }

    static Plan building(const std::vector<spec::NodePtr>& nodes) {
        Plan plan;
        for (const auto& node : nodes) plan.push_back({node, Step::Action::build});
        return plan;
    }

    TempDir folder;
    fs::path own = folder.path() / "own";
    fs::path upstream = folder.path() / "upstream";
    History history{own, {upstream}};
};

TEST_F(HistoryTest, TheSameVersionCountsFirstAndThenTheLatest) {
    History(upstream).record(*package("a", "1"), {10});
    history.record(*package("a", "2"), {20});
    history.record(*package("a", "3"), {30});
    history.record(*package("a", "2"), {21});
    EXPECT_EQ(history.find(*package("a", "1"))->seconds, 10);
    EXPECT_EQ(history.find(*package("a", "3"))->seconds, 30);
    EXPECT_EQ(history.find(*package("a", "4"))->seconds, 21);
    EXPECT_FALSE(history.find(*package("b")));
}

TEST_F(HistoryTest, ADamagedFileIsReplacedAndANewerOneLeft) {
    const auto file = own / ".weft/times/a.json";
    history.record(*package("a"), {10});
    const auto whole = read_file(file);
    for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
        write_file(file, whole.substr(0, size));
        EXPECT_FALSE(history.find(*package("a")));
    }
    history.record(*package("a"), {10});
    EXPECT_EQ(read_file(file), whole);

    write_file(file, R"({"version": 2})");
    history.record(*package("a"), {10});
    EXPECT_EQ(read_file(file), R"({"version": 2})");
}

TEST_F(HistoryTest, AStoreThatCannotBeWrittenIsNoError) {
    write_file(own / ".weft/times", "in the way");
    History(upstream).record(*package("a"), {10});
    history.record(*package("a"), {20});
    EXPECT_EQ(history.find(*package("a"))->seconds, 10);
}

TEST_F(HistoryTest, ANewPackageIsTakenForTheMedianOfItsKind) {
    const spec::Dependency compiler{package("cc"), spec::dep::build, {"c"}};
    std::vector nodes{package("new", "1", {compiler}), package("script")};
    for (const double seconds : {500, 9000, 700}) {
        nodes.push_back(package("p" + std::to_string(nodes.size()), "1", {compiler}));
        history.record(*nodes.back(), {seconds});
    }
    const auto expected = expect(building(nodes), history);
    EXPECT_THAT(expected.is_recorded, ElementsAre(false, false, true, true, true));
    EXPECT_EQ(expected.work[0].serial, 700);
    EXPECT_LT(expected.work[1].serial, 10);
}

TEST_F(HistoryTest, NoEstimateRestsMostlyOnGuesses) {
    const auto plan = building({package("a"), package("b"), package("c")});
    history.record(*plan[0].node, {100});
    Pace pace(plan, history, {.each = 2});
    EXPECT_EQ(pace.seconds_left(), std::nullopt);
    pace.ended(1);
    EXPECT_EQ(pace.seconds_left(), 100);
}

}  // namespace
}  // namespace weft::build

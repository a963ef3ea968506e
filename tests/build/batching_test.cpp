#include "build/slurm/batching.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace weft::build::slurm {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
constexpr auto unavailable = Standing::unavailable;
constexpr auto fetched = Standing::fetched;
constexpr auto ready = Standing::ready;
constexpr auto installed = Standing::installed;

struct Graph {
    void add(double seconds, std::vector<std::size_t> needs = {}) {
        plan.push_back(
            {std::make_shared<spec::Node>(), Step::Action::build, false, std::move(needs)});
        expected.work.push_back({seconds});
        expected.is_recorded.push_back(true);
    }

    [[nodiscard]] std::vector<std::size_t> next(const std::vector<Standing>& standing) const {
        return Batching(plan, expected, 1).next(standing);
    }

    Plan plan;
    Expectation expected;
};

TEST(Batching, SmallStepsTakeAlongTheSmallOnesThatNeedNothingElse) {
    Graph graph;
    graph.add(100);
    graph.add(5);
    graph.add(4, {1});
    graph.add(3, {0, 1});
    graph.add(40, {1});
    EXPECT_THAT(graph.next({ready, ready, fetched, fetched, fetched}), ElementsAre(0));
    EXPECT_THAT(graph.next({unavailable, ready, fetched, fetched, fetched}), ElementsAre(1, 2));
    EXPECT_THAT(graph.next({installed, ready, unavailable, fetched, fetched}), ElementsAre(1, 3));
    EXPECT_THAT(graph.next({unavailable, unavailable, fetched, fetched, fetched}), IsEmpty());
}

TEST(Batching, ABatchIsBounded) {
    Graph graph;
    for (int i = 0; i < 40; ++i) graph.add(1);
    EXPECT_THAT(graph.next(std::vector(40, ready)), SizeIs(Batching::most_steps));
}

TEST(Batching, WhatCompilesIsSmallOnlyOnceItWasTimed) {
    Graph graph;
    graph.add(2);
    graph.add(1);
    auto compiled = std::make_shared<spec::Node>();
    compiled->dependencies.push_back({.node = graph.plan[0].node, .virtuals = {"c"}});
    graph.plan[1].node = compiled;
    EXPECT_THAT(graph.next({ready, ready}), ElementsAre(0, 1));
    graph.expected.is_recorded = {false, false};
    EXPECT_THAT(graph.next({ready, ready}), ElementsAre(0));
}

}  // namespace
}  // namespace weft::build::slurm

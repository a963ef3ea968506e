// Merged lines must say no more than the causes do.
#include "solve/condense.hpp"

#include <gtest/gtest.h>

#include "solve/world.hpp"

namespace weft::solve {
namespace {

using Texts = std::vector<std::string>;

Texts with_versions(Texts directives) {
    for (const char* version : {"1", "2", "3", "4", "5"})
        directives.push_back(std::string("version(\"") + version + "\")");
    return directives;
}

// What follows the line of the request.
Texts explained(const std::string& request, const Texts& app, const Texts& lib = {}) {
    const Stage stage({.recipes = {{"app", with_versions(app)}, {"lib", with_versions(lib)}},
                       .request = request});
    Texts texts;
    for (const Line& line : condense(solve(stage.problem()).causes, stage.catalog()))
        texts.push_back(line.text);
    texts.erase(texts.begin());
    return texts;
}

TEST(Condense, MakesARangeOfNeighbours) {
    EXPECT_EQ(explained("app@2:4 ^lib@1",
                        {R"(depends_on("lib@3:", when="@2"))", R"(depends_on("lib@3:", when="@3"))",
                         R"(depends_on("lib@3:", when="@4"))"}),
              Texts{"app@2:4 needs lib@3:"});
}

TEST(Condense, LeavesOutAVersionOfWhichNothingIsSaid) {
    EXPECT_EQ(explained("app@1,2,4 ^lib@1",
                        {R"(depends_on("lib@3:", when="@1"))", R"(depends_on("lib@3:", when="@2"))",
                         R"(depends_on("lib@3:", when="@4"))"}),
              Texts{"app@1:2,4 needs lib@3:"});
}

TEST(Condense, SaysThatVersionsGoInStep) {
    EXPECT_EQ(explained("app@2:3 ^lib@5",
                        {R"(depends_on("lib@2", when="@2"))", R"(depends_on("lib@3", when="@3"))"}),
              Texts{"app@2:3 needs lib@2:3"});
}

TEST(Condense, KeepsApartRangesThatMustBothHold) {
    EXPECT_EQ(explained("app@1", {R"(depends_on("lib@:2", when="@1"))",
                                  R"(depends_on("lib@4:", when="@1"))"}),
              (Texts{"app@1 needs lib@:2", "app@1 needs lib@4:"}));
}

TEST(Condense, KeepsApartDependenciesWhoseConditionsOverlap) {
    EXPECT_EQ(explained("app@2", {R"(depends_on("lib@1", when="@:2"))",
                                  R"(depends_on("lib@3", when="@2:3"))"}),
              (Texts{"app@:2 needs lib@1", "app@2:3 needs lib@3"}));
}

TEST(Condense, MergesConflictsThatDifferOnOneSide) {
    EXPECT_EQ(
        explained("app@2:3 ^lib@1", {R"(depends_on("lib"))", R"(conflicts("^lib@1", when="@2"))",
                                     R"(conflicts("^lib@1", when="@3"))"})
            .back(),
        "app@2:3 conflicts with ^lib@1");
}

TEST(Condense, KeepsApartConflictsThatDifferOnBothSides) {
    const Texts lines = explained(
        "app@2:3", {R"(depends_on("lib@2", when="@2"))", R"(depends_on("lib@3", when="@3"))",
                    R"(conflicts("^lib@2", when="@2"))", R"(conflicts("^lib@3", when="@3"))"});
    EXPECT_EQ(Texts(lines.end() - 2, lines.end()),
              (Texts{"app@2 conflicts with ^lib@2", "app@3 conflicts with ^lib@3"}));
}

TEST(Condense, KeepsApartRequirementsThatMustBothHold) {
    EXPECT_EQ(
        explained("app@1", {R"(depends_on("lib"))"}, {R"(requires("@:2"))", R"(requires("@4:"))"})
            .back(),
        "lib requires @4:");
}

}  // namespace
}  // namespace weft::solve

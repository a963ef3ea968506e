#include "build/plan.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/environment.hpp"
#include "build/excerpt.hpp"

namespace weft::build {
namespace {

namespace dep = spec::dep;
using testing::HasSubstr;
using testing::Not;

spec::NodePtr node(const std::string& name, std::vector<spec::Dependency> dependencies = {},
                   std::optional<spec::External> external = {}) {
    return spec::seal({.name = name,
                       .version = spec::Version::parse("1"),
                       .external = std::move(external),
                       .dependencies = std::move(dependencies)});
}

class PlanTest : public testing::Test {
protected:
    [[nodiscard]] Plan plan(const std::string& installed, Scope scope = Scope::everything) const {
        return make_plan(
            {app}, [&](const spec::Node& n) { return installed.find(n.name) != std::string::npos; },
            scope);
    }

    static std::string show(const Plan& plan) {
        std::vector<std::string> words;
        for (const auto& step : plan) {
            const char mark = "=eb+"[static_cast<int>(step.action)];
            words.push_back(mark + step.node->name + (step.is_explicit ? "*" : ""));
        }
        return join(words, " ");
    }

    spec::NodePtr cc = node("cc", {}, spec::External{"/usr"});
    spec::NodePtr tool = node("tool", {{cc, dep::build}});
    spec::NodePtr z = node("z", {{cc, dep::build}});
    spec::NodePtr lib = node("lib", {{tool, dep::build}, {z, dep::link}});
    spec::NodePtr app = node("app", {{lib, dep::link}});
};

TEST_F(PlanTest, OnlyWhatIsNeededIsPlanned) {
    EXPECT_EQ(show(plan("")), "ecc +tool +z +lib +app*");
    EXPECT_EQ(show(plan("lib z")), "=z =lib +app*");
    EXPECT_EQ(show(plan("app lib z")), "=z =lib =app*");
    EXPECT_EQ(show(plan("app lib cc")), "=cc +z =lib =app*");
}

TEST_F(PlanTest, ACachedNodeNeedsNoBuildDependencies) {
    const auto is_installed = [](const spec::Node&) { return false; };
    Cached cached{[](const spec::Node& n) { return n.name == "lib"; }};
    EXPECT_EQ(show(make_plan({app}, is_installed, Scope::everything, cached)), "ecc +z blib +app*");
    cached.with_build_dependencies = true;
    EXPECT_EQ(show(make_plan({app}, is_installed, Scope::everything, cached)),
              "ecc +tool +z blib +app*");
}

TEST_F(PlanTest, Scopes) {
    EXPECT_EQ(show(plan("z cc", Scope::dependencies)), "=cc +tool =z +lib");
    EXPECT_EQ(show(plan("lib z", Scope::packages)), "=z =lib +app*");
    EXPECT_THROW(std::ignore = plan("z", Scope::packages), Error);
}

std::string repeated(const std::string& line, int times) {
    std::string text;
    while (times-- > 0) text += line + '\n';
    return text;
}

TEST(Excerpt, FindsTheCauseBehindOtherJobsOutput) {
    const auto log = repeated("gcc -Werror -c error.c", 50) +
                     "\x1b[1ma.c:3:1: \x1b[31merror: \x1b[0mexpected ';'\r\n    3 | int x\n" +
                     repeated("CC other.o", 500) + "make: *** [all] Error 2";
    const auto text = render(excerpt(log));
    EXPECT_THAT(text, HasSubstr(">    51  a.c:3:1: error: expected ';'\n"));
    EXPECT_THAT(text, HasSubstr("52      3 | int x\n"));
    EXPECT_THAT(text, HasSubstr("...\n"));
    EXPECT_THAT(text, testing::EndsWith(">   553  make: *** [all] Error 2\n"));
    EXPECT_EQ(std::ranges::count(text, '>'), 2);
}

TEST(Excerpt, LeavesOutAnErrorThatWasSurvivedLongAgo) {
    const auto log = "t.c: error: probe\n" + repeated("fine", 5000) + "ld: cannot find -lz\n";
    EXPECT_THAT(render(excerpt(log)), Not(HasSubstr("probe")));
}

TEST(Excerpt, IsAlwaysShort) {
    EXPECT_TRUE(excerpt("").empty());
    EXPECT_EQ(excerpt(repeated("nothing to see", 100)).front().number, 81);
    const auto flood = excerpt(repeated("x.c: error: " + std::string(9000, 'x'), 1000));
    EXPECT_LE(flood.size(), 40);
    EXPECT_EQ(flood.front().number, 1);
    EXPECT_LT(flood.front().text.size(), 500);
}

TEST(CleanEnvironment, DropsWhatSteersBuildsAndKeepsTheRest) {
    const Environ kept{{"CONFIG_SITE", "/dev/null"},
                       {"LM_LICENSE_FILE", "x"},
                       {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                       {"PATH", "/bin"}};
    Environ given = kept;
    for (const char* name :
         {"CFLAGS", "CONFIG_SITE", "CPATH", "ZLIB_ROOT", "SPACK_CC", "DESTDIR"}) {
        given[name] = "/wrong";
    }
    EXPECT_EQ(clean_environment(given), kept);
}

}  // namespace
}  // namespace weft::build

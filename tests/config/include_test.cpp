#include "config/include.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "config/mirrors.hpp"
#include "config/settings.hpp"
#include "config/when.hpp"
#include "scratch.hpp"

namespace weft::config {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Include : public Scratch {
protected:
    static void expand(Scopes& all) {
        add_includes(all, [](const RemoteInclude&) { throw Error("no network"); });
    }

    void mirror(const std::string& file, const std::string& name) {
        write(file, fmt::format("mirrors: {{{}: /m}}", name));
    }

    std::vector<std::string> strongest_first() {
        expand(scopes);
        std::vector<std::string> names;
        for (const Mirror& each : read_mirrors(scopes)) names.push_back(each.name);
        return names;
    }
};

TEST_F(Include, TheFirstIsStrongestAndAllLieBelowTheirParent) {
    write("high/include.yaml", "include: [../a/, {path: ../b.yaml}]");
    write("a/include.yaml", "include: [inner]");
    for (const std::string name : {"low", "high", "a"}) mirror(name + "/mirrors.yaml", name);
    mirror("a/inner/mirrors.yaml", "inner");
    mirror("b.yaml", "b");
    EXPECT_THAT(strongest_first(), ElementsAre("high", "a", "inner", "b", "low"));
}

TEST_F(Include, TwoColonsShutOutTheScopesBelow) {
    write("high/include.yaml", "include:: [../a.yaml]");
    mirror("low/mirrors.yaml", "low");
    mirror("a.yaml", "a");
    EXPECT_THAT(strongest_first(), ElementsAre("a"));
}

TEST_F(Include, WhatIsOptionalOrNotForThisMachineIsPassedOver) {
    write("high/include.yaml", R"(include:
- {path: missing, optional: true}
- {path: $WEFT_TEST_UNSET/x, optional: true}
- {path: missing, when: platform == 'darwin'}
- {path: ../a.yaml, when: platform != 'darwin'}
- other/spack.lock
- {git: /nowhere, branch: main, paths: [x], optional: true}
)");
    mirror("a.yaml", "a");
    EXPECT_THAT(strongest_first(), ElementsAre("a"));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(":7: going on without /nowhere: no network")));
}

TEST_F(Include, MistakesNameTheirPlace) {
    write("typo.yaml", "package: {}");
    write("notes.txt", "");
    write("loop/include.yaml", "include: [../high]");
    for (const auto& [entry, expected] : std::vector<std::pair<std::string, std::string>>{
             {"missing", "include.yaml:2:3: cannot include"},
             {"../loop",
              "loop/include.yaml:1:11: " + (root / "high").native() + " includes itself"},
             {"../typo.yaml", "typo.yaml:1:1: unknown section 'package' | did you mean packages?"},
             {"../notes.txt", "expected a folder or a .yaml file"},
             {"http://127.0.0.1/a.yaml", "needs its sha256"},
             {"{git: /r, paths: [a]}", "needs a branch, tag or commit"},
             {"{path: a, optinal: true}", "2:13: unknown key 'optinal'"},
             {"{path: a, when: 'os >'}", "2:19: cannot evaluate `os >`"}}) {
        write("high/include.yaml", "include:\n- " + entry);
        EXPECT_THAT(failure(expand), HasSubstr(expected)) << entry;
    }
}

TEST_F(Include, FilesThatMultiplyAreRefused) {
    write("high/include.yaml", "include: [../0.yaml]");
    for (int n = 0; n < 40; ++n)
        write(fmt::format("{}.yaml", n), fmt::format("include: [{0}.yaml, {0}.yaml]", n + 1));
    write("40.yaml", "");
    EXPECT_THAT(failure(expand), HasSubstr("make 1000 scopes"));
}

TEST(When, CommonFormsNeedNoPython) {
    const Facts facts{{"platform", "linux"}, {"os", "rhel9"}, {"target", "zen3"}};
    setenv("WEFT_TEST_SET", "yes", 1);
    setenv("WEFT_TEST_EMPTY", "", 1);
    for (const char* truth :
         {"platform == 'linux'", R"("rhel" in os and env.get("WEFT_TEST_SET"))",
          "not env.get('WEFT_TEST_EMPTY') and 'WEFT_TEST_EMPTY' in env", "'NO_SUCH' not in env",
          "env.get('NO_SUCH', 'a') == 'a'", "env['WEFT_TEST_SET'] != 'no'",
          "True or False and False", "target in ('zen2', 'zen3')", "not os == 'rhel8'",
          "os.startswith('rh')", "(env.get('NO_SUCH') or 'x') == 'x'",
          "arch.satisfies('target=x86_64:')"}) {
        EXPECT_EQ(evaluate(truth, facts), true) << truth;
    }
    for (const char* lie : {"target in ['zen', 'zen33']", "env.get('NO_SUCH') == ''", "None",
                            "(True or False) and False", "arch.satisfies('platform=darwin')"}) {
        EXPECT_EQ(evaluate(lie, facts), false) << lie;
    }
    for (const char* hard : {"re.match('r', os)", "os == 'a' == 'b'", "'a\\n' in os", "os[0]", "",
                             "env['NO_SUCH']", "notos", "'a' 'b'", "'open", "None in os"}) {
        EXPECT_EQ(evaluate(hard, facts), std::nullopt) << hard;
    }
}

}  // namespace
}  // namespace weft::config

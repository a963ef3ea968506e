#include <fmt/core.h>

#include <cstdlib>

#include "base/text.hpp"
#include "config/mirrors.hpp"
#include "config/scratch.hpp"
#include "config/settings.hpp"
#include "config/solver_settings.hpp"

namespace weft::config {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Read = Scratch;
using Strings = std::vector<std::string>;

TEST_F(Read, DefaultsNeedNoFiles) {
    const Packages packages = read_packages(scopes);
    EXPECT_THAT(packages.providers.at("mpi"), ElementsAre("openmpi", "mpich"));
    EXPECT_EQ(packages.named.at("glibc").buildable, false);
    EXPECT_EQ(read_concretizer(scopes).max_dupes.at("cmake"), 2);
    EXPECT_EQ(read_settings(scopes).install_root, "/data/store");
    EXPECT_EQ(read_repos(scopes).at(0).path, "/embedded");
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Read, ScopesMergeAsTheirKeysAreMarked) {
    write("low/packages.yaml", "packages: {all: {providers: {mpi: [a, mpich]}}}");
    const std::vector<std::pair<std::string, Strings>> cases = {
        {"packages: {all: {providers: {mpi: [b, a]}}}", {"b", "a", "mpich", "openmpi"}},
        {"packages: {all: {providers: {mpi+: [b]}}}", {"b", "a", "mpich", "openmpi"}},
        {"packages: {all: {providers: {mpi-: [a, b]}}}", {"mpich", "openmpi", "a", "b"}},
        {"packages: {all: {providers: {mpi:: [b]}}}", {"b"}},
        {"packages:\n  all::\n    providers: {mpi: [b]}", {"b"}},
        {"packages::\n  all: {providers: {mpi: [b]}}", {"b"}},
        {"packages:\n  all:\n", {"a", "mpich", "openmpi"}},
        {"# nothing\n", {"a", "mpich", "openmpi"}},
    };
    for (const auto& [text, expected] : cases) {
        write("high/packages.yaml", text);
        EXPECT_EQ(read_packages(scopes).providers.at("mpi"), expected) << text;
    }
}

TEST_F(Read, MarkedTextIsJoined) {
    write("low/config.yaml", "config: {source_cache: /a, misc_cache: /a}");
    write("high/config.yaml", "config: {source_cache+: /b, misc_cache-: /b}");
    EXPECT_EQ(read_settings(scopes).source_cache, "/b/a");
    EXPECT_EQ(read_settings(scopes).misc_cache, "/a/b");
}

TEST_F(Read, RequirementsInEveryForm) {
    write("high/packages.yaml", R"(packages:
  app:
    conflict: [{spec: "@3", when: +x, message: broken}]
    prefer: ["+y"]
    require:
    - "@1.2:"
    - one_of: [+a, +b]
    - {any_of: ["%gcc", "%llvm"], when: "@2"}
    - spec: ~c
)");
    const auto rules = read_packages(scopes).named.at("app").requirements;
    Strings seen;
    for (const Requirement& rule : rules) {
        std::string text = std::to_string(static_cast<int>(rule.kind));
        for (const auto& each : rule.alternatives) text += " " + each.str();
        seen.push_back(text + "|" + rule.when.str() + "|" + std::to_string(rule.origin.line));
    }
    EXPECT_THAT(seen, ElementsAre("0 @1.2:||6", "0 +a +b||7", "1 %gcc %clang|@2|8", "0 ~c||9",
                                  "2 +y||4", "3 @3|+x|3"));
    EXPECT_EQ(rules.back().message, "broken");
}

TEST_F(Read, FilesAsPeopleSaveThem) {
    const std::string clean = R"(packages:
  base: &shared
    buildable: False
  app:
    <<: *shared
    version: [1.10, 2]

    externals:
    - spec: app@1.10
      prefix: ../opt/app/   # beside the scope
      extra_attributes: {flags: {cflags: -g -O}, note: "say \"é\""}
      dependencies: [{id: x, deptypes: [build, link], virtuals: "c, cxx"}]
)";
    for (const std::string& text : {clean, replace_all(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean,
                                    replace_all(clean, "\n", "\r"), "---\n" + clean + "...\n"}) {
        write("high/packages.yaml", text);
        const Package app = read_packages(scopes).named.at("app");
        EXPECT_EQ(app.buildable, false);
        EXPECT_EQ(app.versions.at(0).str(), "1.10");
        const External& external = app.externals.at(0);
        EXPECT_EQ(external.spec.str(), "app@=1.10");
        EXPECT_EQ(external.location.prefix, root / "opt/app");
        EXPECT_EQ(external.location.extra_attributes,
                  R"({"flags":{"cflags":"-g -O"},"note":"say \"é\""})");
        EXPECT_EQ(external.compiler_flags.at(1), (spec::Flag{"cflags", "-O", "-g -O"}));
        EXPECT_EQ(external.dependencies.at(0).types, spec::dep::build | spec::dep::link);
        EXPECT_THAT(external.dependencies.at(0).virtuals, ElementsAre("c", "cxx"));
    }
}

TEST_F(Read, MistakesNameTheirPlace) {
    std::string laughs = "packages:\n  a0: &a0 [x, x, x, x, x, x, x, x]\n";
    for (int level = 1; level < 12; ++level) {
        const Strings aliases(8, "*a" + std::to_string(level - 1));
        laughs += fmt::format("  a{0}: &a{0} [{1}]\n", level, join(aliases, ", "));
    }
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"packages:\n  a:\n    buildable: maybe", "yaml:3:16: 'buildable' takes true or false"},
        {"packages:\n  a:\n    buidable: no", "yaml:3:5: unknown key 'buidable' | did you mean"},
        {"packages:\n  a:\n    require: @1.2", "put quotes around"},
        {"packages:\n  a:\n    require: ['+a b c']", "yaml:3:15: "},
        {"packages:\n  a:\n    require: [{when: +x}]", "yaml:3:15: 'spec' is missing"},
        {"packages:\n  a:\n    variants: mpi", "yaml:3:15: 'mpi' is not a variant"},
        {"packages:\n  a: {externals: {spec: a@1}}", "yaml:2:18: 'externals' takes a list"},
        {"packages:\n  a: {}\n  a: {}", "yaml:3:3: 'a' appears twice"},
        {"packages:\n  a:\u00A0{}\n  b: {}", "line 2 has a no-break space"},
        {"packages:\n\ta: {}", "indent with spaces"},
        {"packages:\n  a: [1\n", "not valid YAML"},
        {"packages:\na: {}", "yaml:2:1: unknown key 'a' | all of this file must be indented"},
        {"packages: [a]", "yaml:1:11: 'packages' takes keys and values, not a list"},
        {"packages: {}\n---\npackages: {}", "yaml:3:1: the file has a second document"},
        {",", "not valid YAML"},
        {"packages:\n  a:\n    require: \"+x\n  b: {}\n", "quoted scalar from line 3"},
        {"packages:\n  a:\n    require: !x", "yaml:3:14: YAML takes this for a tag"},
        {"packages:\n  a: *x", "yaml:2:6: there is no anchor &x"},
        {"packages:\n  # caf\xE9 noir\n", "save the file as UTF-8"},
        {"packages: &a {b: *a}", "inside what it stands for"},
        {"packages: " + std::string(100, '[') + std::string(100, ']'), "nested more than"},
        {laughs, "more than 200000 values"},
    };
    for (const auto& [text, expected] : cases) {
        write("high/packages.yaml", text);
        EXPECT_THAT(failure(read_packages), HasSubstr(expected)) << text;
    }
}

TEST_F(Read, WhatIsIgnoredIsSaidOnce) {
    write("high/packages.yaml", R"(packages:
  a: {target: [zen]}
  b: {target: [zen], externals: [{spec: "b@1:", prefix: /b}]}
)");
    EXPECT_THAT(read_packages(scopes).named.at("b").externals, IsEmpty());
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("packages.yaml:2: weft ignores 'target'"),
                                      HasSubstr("packages.yaml:3: the external b@1: is left out")));
}

TEST_F(Read, AnExternalThatIsNowhereIsLeftOut) {
    write("high/packages.yaml", R"(packages:
  a: {externals: [{spec: a@1, prefix: }, {spec: a@2, modules: [a/2]}]}
)");
    EXPECT_EQ(read_packages(scopes).named.at("a").externals.size(), 1U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("a@1 is left out: it needs a prefix or modules")));
}

TEST_F(Read, PathsExpandVariables) {
    setenv("WEFT_TEST_SCRATCH", "/scratch/$x", 1);
    setenv("HOME", "/home/me", 1);
    write("high/config.yaml", R"(config:
  install_tree: {root: "${WEFT_TEST_SCRATCH}_1/$PLATFORM"}
  build_stage: [$WEFT_TEST_UNSET/a, ~/b, $user_cache_path/c$]
)");
    const Settings settings = read_settings(scopes);
    EXPECT_EQ(settings.install_root, "/scratch/$x_1/linux");
    EXPECT_THAT(settings.build_stage, ElementsAre("/home/me/b", "/cache/c$", "/stage"));
    write("high/config.yaml", "config:\n  misc_cache: $WEFT_TEST_UNSET/a");
    EXPECT_THAT(failure(read_settings), HasSubstr("config.yaml:2:15: $WEFT_TEST_UNSET is not set"));
}

TEST_F(Read, ReposAndMirrorsKeepTheirOrder) {
    write("low/repos.yaml", "repos: [/old]");
    write("high/repos.yaml", "repos: {b: {git: 'file:///g', tag: 1.10}, a: here}");
    const std::vector<Repo> repos = read_repos(scopes);
    ASSERT_EQ(repos.size(), 4U);
    EXPECT_EQ(repos[0].tag, "1.10");
    EXPECT_EQ(repos[1].path, root / "high/here");
    EXPECT_EQ(repos[2].scope, "low");
    EXPECT_TRUE(repos[3].embedded);
    write("high/repos.yaml", R"(repos:: {"builtin": "/path"})");
    EXPECT_EQ(read_repos(scopes).size(), 1U);

    write("high/mirrors.yaml",
          "mirrors: {z: /m, up: {push: /p}, a: {fetch: {url: 'http://h'}, source: false}}");
    const std::vector<Mirror> mirrors = read_mirrors(scopes);
    ASSERT_EQ(mirrors.size(), 3U);
    EXPECT_EQ(mirrors[0].fetch.url, "file:///m");
    EXPECT_EQ(mirrors[0].push.url, "file:///m");
    EXPECT_EQ(mirrors[1].fetch.url, "");
    EXPECT_EQ(mirrors[1].push.url, "file:///p");
    EXPECT_EQ(mirrors[2].fetch.url, "http://h");
    EXPECT_FALSE(mirrors[2].source);
}

TEST_F(Read, ConcretizerAndToolchains) {
    write("high/concretizer.yaml", R"(concretizer:
  reuse: {roots: false, exclude: [a], from: [{type: local, exclude: [b]}]}
  targets: {granularity: generic}
  duplicates: {strategy: none, max_dupes: {default: 3, cmake: 4}}
  compiler_mixing: [a]
)");
    const Concretizer settings = read_concretizer(scopes);
    EXPECT_EQ(settings.reuse, Concretizer::Reuse::dependencies);
    EXPECT_EQ(settings.from_store.exclude.at(0).name, "b");
    EXPECT_FALSE(settings.from_caches.is_used);
    EXPECT_TRUE(settings.generic_targets);
    EXPECT_EQ(settings.duplicates, Concretizer::Duplicates::none);
    EXPECT_EQ(settings.default_max_dupes, 3);
    EXPECT_EQ(settings.max_dupes.at("cmake") + settings.max_dupes.at("gmake"), 6);
    EXPECT_FALSE(settings.compiler_mixing);

    write("high/toolchains.yaml",
          "toolchains: {t: [{spec: cflags=-O3}, {spec: '%c=llvm', when: '%c'}]}");
    EXPECT_EQ(read_toolchains(scopes).at("t"),
              spec::Spec::parse("cflags=-O3 %[when='%c' virtuals=c] llvm"));
}

}  // namespace
}  // namespace weft::config

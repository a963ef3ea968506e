#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "spec/spec.hpp"
#include "spec/target.hpp"

namespace weft::spec {
namespace {

using testing::HasSubstr;
using Texts = std::vector<std::string>;
using Pairs = std::vector<std::pair<std::string, std::string>>;

std::string refusal(const std::string& text) {
    try {
        return "accepted as " + Spec::parse(text).str();
    } catch (const Error& error) {
        return error.what();
    }
}

TEST(Version, Order) {
    const Texts ascending{"beta",
                          "0",
                          "1",
                          "1.2alpha",
                          "1.2beta2",
                          "1.2rc",
                          "1.2rc1",
                          "1.2rc10",
                          "1.2",
                          "git.topic=1.2",
                          "1.2-preview.1",
                          "1.2.0",
                          "1.10",
                          "199",
                          "200",
                          "20240101",
                          "99999999999999999999999",
                          "stable",
                          "master",
                          "main",
                          "develop",
                          "develop.1"};
    for (std::size_t i = 1; i < ascending.size(); ++i) {
        EXPECT_LT(Version::parse(ascending[i - 1]), Version::parse(ascending[i])) << ascending[i];
    }
    EXPECT_EQ(Version::parse("1.02-b"), Version::parse("1_2b"));
}

TEST(Version, GitRefs) {
    const auto pinned = Version::parse("git.release/7=7.1");
    EXPECT_EQ(pinned.git_ref(), "release/7");
    EXPECT_EQ(pinned.stands_for(), Version::parse("7.1"));
    EXPECT_TRUE(VersionSet::parse("7").contains(pinned));
    EXPECT_TRUE(VersionSet::parse("git.release/7").contains(pinned));
    EXPECT_FALSE(VersionSet::parse("=7.1").contains(pinned));
    EXPECT_TRUE(Version::parse(std::string(40, 'c')).is_git());
}

TEST(Version, NoneIsAPathOrAnOption) {
    for (const char* text : {".", "..", "git.-x", "git./etc", "git.a/../b=1"})
        EXPECT_THROW(Version::parse(text), Error) << text;
}

TEST(VersionSet, ARangeIsNeverPrintedAsAGitRef) {
    for (const char* text : {"git.:git.", "git.main:git.main"})
        EXPECT_EQ(VersionSet::parse(text).str(), text);
}

TEST(VersionSet, TheUpperLimitTakesInItsPatchReleases) {
    for (const auto& [set, version] : Pairs{{":3.4", "3.4.9"},
                                            {"199", "199.5"},
                                            {"999", "999.1"},
                                            {"1.z", "1.z.2"},
                                            {"2rc1", "2rc1"},
                                            {"5:", "develop"}}) {
        EXPECT_TRUE(VersionSet::parse(set).contains(Version::parse(version))) << set;
    }
    for (const auto& [set, version] : Pairs{{":3.4", "3.5"},
                                            {"199", "200"},
                                            {"999", "1000"},
                                            {"=3.4", "3.4.0"},
                                            {"2:", "2rc1"},
                                            {"2rc1", "2rc2"},
                                            {":99", "main"}}) {
        EXPECT_FALSE(VersionSet::parse(set).contains(Version::parse(version))) << set;
    }
}

TEST(Spec, PrintsInCanonicalForm) {
    for (const auto& [text, printed] :
         Pairs{{"", ""},
               {" app @ 3:4 , 1,=1.5, 2 -b + a\r\n", "app@1:4+a~b"},
               {"app@:", "app"},
               {"site.extra.app@=2", "site.extra.app@=2"},
               {"namespace=site", "namespace=site"},
               {"app namespace='a b' os='=c'", "app namespace='a b' os='=c'"},
               {"app x=true,true", "app+x"},
               {"app@1:std=17", "app@1: std=17"},
               {"app x=b,a,b y:=c z==d on=TRUE --off any=*", "app~~off+on any='*' x=a,b y:=c z==d"},
               {"app ldflags==-s cflags='-g  -O' +a", "app cflags='-g -O' ldflags==-s +a"},
               {R"(app say="it's \"so\"")", R"(app say="it's \"so\"")"},
               {"app arch=linux-None-zen3 /abc", "app platform=linux target=zen3 /abc"},
               {"app@git.a/b /abc", "app@git.a/b /abc"},
               {"app ^z %gcc ^lib+a ^lib@2", "app ^lib@2+a ^z %gcc"},
               {"app %[virtuals=cxx] c=llvm %%fortran=gcc", "app %%fortran=gcc %c,cxx=clang"},
               {"app ^[deptypes=run,build when='@1,3 +a']lib",
                "app ^[when='@1,3+a' deptypes=build,run] lib"},
               {"app ^* std=17", "app ^*std=17"}}) {
        EXPECT_EQ(Spec::parse(text).str(), printed);
        EXPECT_EQ(Spec::parse(printed), Spec::parse(text)) << text;
    }
}

TEST(Spec, APercentHangsFromTheLastCaret) {
    const auto spec = Spec::parse("app %oneapi ^lib %gcc");
    ASSERT_EQ(spec.edges.size(), 2);
    EXPECT_EQ(spec.edges[0].spec.name, "intel-oneapi-compilers");
    EXPECT_EQ(spec.edges[1].spec.edges.at(0).spec.name, "gcc");
}

TEST(Spec, AnErrorPointsAtTheCharacter) {
    // Each text is cut where the caret belongs.
    for (const auto& [before, after] : Pairs{{"app ", "$x"},
                                             {"app@", "+a"},
                                             {"app@1,", ""},
                                             {"app@", "3:1"},
                                             {"app@1", "@2"},
                                             {"app+a", "~a"},
                                             {"app +", ""},
                                             {"app x=", ""},
                                             {"app x=", "'open"},
                                             {"app ", "lib"},
                                             {"app ^", ""},
                                             {"app ^[", "colour=red] lib"},
                                             {"app ^[", "virtuals=c,c+x] lib"},
                                             {"app@", "git.a/../b"},
                                             {"app ^", "[virtuals=c"},
                                             {"app ^[", "deptypes=soft] lib"},
                                             {"app ^lib@1 ", "^lib@2"},
                                             {"app ", "os==a"},
                                             {"os=a ", "os=b"},
                                             {"app ", "+cflags"},
                                             {"app/", ""},
                                             {"", "./spec.json"}}) {
        const auto picture =
            fmt::format("\n  {}{}\n  {:>{}}", before, after, '^', before.size() + 1);
        EXPECT_THAT(refusal(before + after), testing::EndsWith(picture));
    }
}

TEST(Spec, Limits) {
    EXPECT_THAT(refusal(std::string(max_spec_length + 1, 'a')), HasSubstr("at most 65536"));
    EXPECT_THAT(refusal("a@" + std::string(201, '1')), HasSubstr("at most 200"));
    std::string wide = "app";
    for (std::size_t i = 0; i <= max_spec_edges; ++i) wide += "^lib" + std::to_string(i);
    EXPECT_THAT(refusal(wide), HasSubstr("at most 1024"));

    auto deep = Spec::parse("+a");
    for (int depth = 0; depth <= max_when_depth; ++depth) {
        EXPECT_EQ(Spec::parse(deep.str()), deep);
        auto outer = Spec::parse("^lib");
        outer.edges[0].when = std::make_shared<Spec>(deep);
        deep = outer;
    }
    EXPECT_THAT(refusal(deep.str()), HasSubstr("at most 8 deep"));
}

TEST(Spec, ArgumentsKeepTheirQuoting) {
    const auto specs =
        Spec::parse_arguments({"zlib", "cflags=-g -O", "cxxflags=-stdlib=libc++ -DX=0 -include a.h",
                               "app+a ^lib", "%c=gcc"});
    ASSERT_EQ(specs.size(), 2);
    Texts flags;
    for (const auto& flag : specs[0].flags) flags.push_back(flag.value);
    EXPECT_EQ(flags, (Texts{"-g", "-O", "-stdlib=libc++", "-DX=0", "-include a.h"}));
    EXPECT_EQ(specs[0].flags[1].group, "-g -O");
    EXPECT_EQ(Spec::parse(specs[0].str()), specs[0]);
    EXPECT_EQ(specs[1].str(), "app+a ^lib %c=gcc");
    EXPECT_THROW(Spec::parse_arguments({"app", "]"}), Error);
}

TEST(Spec, SatisfiesOnlyOneWay) {
    for (const auto& [narrow, wide] : Pairs{{"app@1.2.3", "app@1.2"},
                                            {"@=1.2", "@1.2"},
                                            {"x=a,b", "x=a"},
                                            {"x:=a", "x=a"},
                                            {"x=a", "x=*"},
                                            {"patches=abcdef", "patches=abc"},
                                            {"cflags='-g -O'", "cflags=-O"},
                                            {"/abcd", "/ab"},
                                            {"os=a", "os=*"},
                                            {"^mpi=mpich", "^mpi"},
                                            {"^lib %gcc@12", "^gcc"},
                                            {"^[deptypes=build,run]lib", "^[deptypes=run]lib"},
                                            {"^lib", "^[when=+a]lib"}}) {
        EXPECT_TRUE(Spec::parse(narrow).satisfies(Spec::parse(wide))) << narrow;
        EXPECT_FALSE(Spec::parse(wide).satisfies(Spec::parse(narrow))) << narrow;
    }
}

TEST(Spec, Constrain) {
    auto spec = Spec::parse("@1:3 x=a ++b target=x86_64: ^lib@2:");
    EXPECT_TRUE(spec.constrain(Spec::parse("app@2: x=c +b target=:zen2 %gcc ^lib@:4")));
    EXPECT_EQ(spec.str(), "app@2:3+b x=a,c target=x86_64:zen2 %gcc ^lib@2:4");
    EXPECT_FALSE(spec.constrain(Spec::parse("@:9 x=c")));

    const auto before = spec;
    for (const auto* clash : {"tool", "@4", "~b", "x:=a", "target=aarch64:", "+new ^lib@5"}) {
        EXPECT_FALSE(spec.intersects(Spec::parse(clash))) << clash;
        EXPECT_THROW(spec.constrain(Spec::parse(clash)), Error) << clash;
        EXPECT_EQ(spec, before);
    }
}

TEST(Intersecting, WeighsTwoRolesOfOnePackageAlikeFromEitherSide) {
    const Spec two = Spec::parse("app ^[deptypes=link] x@1 ^[deptypes=build] x@2");
    for (const auto& [text, expected] :
         {std::pair{"^[deptypes=link] x@1", true}, std::pair{"^[deptypes=build] x@2", true},
          std::pair{"^[deptypes=link] x@2", false}}) {
        EXPECT_EQ(two.intersects(Spec::parse(text)), expected) << text;
        EXPECT_EQ(Spec::parse(text).intersects(two), expected) << text;
    }
}

TEST(Target, Table) {
    const auto& zen3 = *find_target("zen3");
    EXPECT_EQ(zen3.family().name, "x86_64");
    EXPECT_EQ(zen3.generic().name, "x86_64_v3");
    EXPECT_TRUE(zen3.has_feature("sse4.2"));
    EXPECT_FALSE(zen3.has_feature("avx512"));
    EXPECT_EQ(zen3.flags("gcc", Version::parse("12.2.0")), "-march=znver3 -mtune=znver3");
    EXPECT_FALSE(zen3.supported_by("gcc", Version::parse("8.5.0")));
    EXPECT_THROW((void)zen3.flags("gcc", Version::parse("8.5.0")), Error);
    EXPECT_EQ(zen3.flags("homemade", Version::parse("1")), "");
    EXPECT_EQ(zen3.flags("nvhpc", Version::parse("24.1")), "-tp zen3");
    EXPECT_FALSE(zen3.family().supported_by("nvhpc", Version::parse("24.1")));
    EXPECT_TRUE(target_in("zen3", "aarch64:,x86_64_v3:"));
    EXPECT_FALSE(target_in("zen3", "haswell:"));
}

TEST(Target, RangesIntersectAsSetsDo) {
    const Texts ranges{"x86_64:",       "x86_64_v3:", "nehalem:",      ":zen3", ":icelake",
                       "core2:skylake", "haswell",    "aarch64:,zen2", "*"};
    for (const auto& a : ranges) {
        for (const auto& b : ranges) {
            const auto common = target_intersection(a, b);
            for (const auto& target : all_targets()) {
                EXPECT_EQ(!common.empty() && target_in(target.name, common),
                          target_in(target.name, a) && target_in(target.name, b))
                    << target.name << " in " << a << " and " << b;
            }
        }
    }
}

}  // namespace
}  // namespace weft::spec

// What the solver is given, from recipes that a real worker reads.
#include "recipe/index.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cctype>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;
using Lines = std::vector<std::string>;

class IndexTest : public testing::Test {
protected:
    // `body` starts on line 3.
    void add(const std::string& repo, std::string name, const std::string& body,
             const std::string& bases = "Package", const std::string& imports = "") {
        write_file(root(repo) / "repo.yaml", "repo: {api: v2.2, namespace: " + repo + "}");
        const auto file = root(repo) / "packages" / name / "package.py";
        name[0] = static_cast<char>(std::toupper(name[0]));
        write_file(file, fmt::format("from spack.package import *; {}\nclass {}({}):\n  {}\n",
                                     imports, name, bases, replace_all(body, "\n", "\n  ")));
    }

    Index open(const Lines& repos = {"one"}) {
        std::vector<Repository> repositories;
        for (const auto& repo : repos) repositories.push_back(Repository::read(root(repo)));
        return {Python(Layout::of_this_program(), repositories), scratch_.path() / "cache"};
    }

    [[nodiscard]] fs::path root(const std::string& repo) const { return scratch_.path() / repo; }

    // Python for a recipe to leave a mark with, and how many there are.
    [[nodiscard]] std::string mark() const {
        return fmt::format("open('{}', 'a').write('x')", root("marks").string());
    }
    [[nodiscard]] std::size_t marks() const {
        return read_file_if_exists(root("marks")).value_or("").size();
    }

private:
    TempDir scratch_;
};

Lines dependencies(const Recipe& recipe) {
    Lines lines;
    for (const auto& each : recipe.dependencies) {
        lines.push_back(fmt::format("{}|{}|{}", recipe.specs.text(each.spec),
                                    recipe.specs.text(each.when), each.types));
    }
    return lines;
}

Lines values(const Recipe& recipe, const VariantDef& variant) {
    Lines lines;
    for (const auto& each : variant.values) {
        lines.push_back(fmt::format("{}{}", each.text, recipe.specs.text(each.when)));
    }
    return lines;
}

TEST_F(IndexTest, MergesContextsIntoEachDirective) {
    add("one", "app", R"(with when("+a"), default_args(type="run", when="@2:"):
  depends_on("x")
  with when("@:3"), default_args(type="test"):
    depends_on("y  +q", when="~b")
  depends_on("never", when=False)
depends_on("z", when=True)
extends("python@3"))");
    const auto index = open();
    const auto& app = index.get("app");
    EXPECT_THAT(dependencies(app),
                ElementsAre("x|@2:+a|2", "y+q|@:3+a~b|8", "z||5", "python@3||6", "python-venv||6"));
    EXPECT_EQ(app.dependencies[1].place.line, 6);
    EXPECT_EQ(app.dependencies[1].place.file, app.file);
    EXPECT_THAT(index.dependency_names("app"), ElementsAre("python", "python-venv", "x", "y", "z"));
}

TEST_F(IndexTest, InheritsOnceAndOverrides) {
    add("one", "base", R"(version("1", sha256="aa")
version("3", commit="cc", preferred=True)
variant("v", default=True, when="@1")
variant("w", default=True)
depends_on("x"))");
    const std::string base = "from ..base.package import Base";
    add("one", "left", "depends_on('l')", "Base", base);
    add("one", "right", "depends_on('r')", "Base", base);
    add("one", "app", R"(version("1", sha256="bb", deprecated=True)
variant("v", default=False)
variant("w", default=False, when="@3"))",
        "Left, Right", "from ..left.package import Left; from ..right.package import Right");
    const auto index = open();
    const auto& app = index.get("app");

    EXPECT_THAT(dependencies(app), ElementsAre("x||5", "r||5", "l||5"));
    EXPECT_EQ(app.dependencies[0].place.file, index.get("base").file);
    ASSERT_EQ(app.versions.size(), 2);
    EXPECT_TRUE(app.versions[0].preferred && app.versions[0].from_git);
    EXPECT_EQ(app.versions[0].commit, "cc");
    EXPECT_TRUE(app.versions[1].deprecated);
    EXPECT_EQ(app.versions[1].source_id, "bb");
    Lines variants;
    for (const auto& each : app.variants) {
        variants.push_back(
            fmt::format("{}={}{}", each.name, each.defaults[0], app.specs.text(each.when)));
    }
    EXPECT_THAT(variants, ElementsAre("build_system=generic", "v=false", "w=true", "w=false@3"));
}

TEST_F(IndexTest, ABaseRecipesCodeIsPartOfTheHash) {
    add("one", "base", "jobs = 1");
    add("one", "app", "pass", "Base", "from ..base.package import Base");
    const std::string before(open().get("app").code_hash);
    add("one", "base", "jobs = 2");
    auto index = open();
    index.refresh();
    EXPECT_NE(index.get("app").code_hash, before);
}

TEST_F(IndexTest, DescribesVariants) {
    add("one", "app", R"(variant("c", default="z,y", multi=True, sticky=True,
  values=("z", conditional("y", 7, when="@2:"), conditional("never", when=False)))
variant("d", values=disjoint_sets(("p", "q"), ("r",)).with_default("p"))
variant("e", default="any"))");
    const auto index = open();
    const auto& app = index.get("app");
    const auto& [c, d, e] = std::tie(app.variants.at(1), app.variants.at(2), app.variants.at(3));

    EXPECT_TRUE(c.kind == spec::Variant::Kind::multi && c.sticky && !c.open);
    EXPECT_THAT(c.defaults, ElementsAre("y", "z"));
    EXPECT_THAT(values(app, c), ElementsAre("z", "y@2:", "7@2:"));
    EXPECT_THAT(d.disjoint_sets,
                ElementsAre(ElementsAre("none"), ElementsAre("p", "q"), ElementsAre("r")));
    EXPECT_FALSE(d.validated);
    EXPECT_TRUE(e.kind == spec::Variant::Kind::single && e.open && !e.validated);
}

TEST_F(IndexTest, KeepsPatchesOfDependenciesApart) {
    add("one", "app", R"(patch("own.patch", level=0, when="@1")
with when("+x"):
  depends_on("lib", patches="a.patch")
depends_on("lib", patches=[patch("file:///b.patch", sha256="bb", when="@2")]))");
    write_file(root("one") / "packages/app/own.patch", "own");
    write_file(root("one") / "packages/app/a.patch", "a");
    const auto index = open();
    const auto& app = index.get("app");

    ASSERT_EQ(app.patches.size(), 1);
    EXPECT_EQ(app.patches[0].sha256, hex(sha256("own")));
    EXPECT_EQ(app.patches[0].how, "-p0 -d .");
    const auto& a = app.dependencies.at(0).patches.at(0);
    const auto& b = app.dependencies.at(1).patches.at(0);
    EXPECT_EQ(a.when, always);
    EXPECT_EQ(app.specs.text(b.when), "@2");
    EXPECT_LT(a.order, b.order);
    EXPECT_THAT(index.patch_owners("lib"), ElementsAre("one.app"));
}

TEST_F(IndexTest, AnEarlierRepositoryHidesALaterOnesRecipe) {
    add("one", "app", "depends_on('lib+x %cc v=1')");
    add("two", "app", "tags = ['t']; provides('mpi'); depends_on('lib+y')");
    add("two", "tool", "tags = ['t']; provides('blas'); requires('^lib+x')");
    const auto index = open({"one", "two"});

    EXPECT_EQ(index.find("app")->repo, "one");
    EXPECT_EQ(index.find("app", "two")->repo, "two");
    EXPECT_EQ(index.find("tool", "one"), nullptr);
    EXPECT_THAT(index.providers("mpi"), IsEmpty());
    EXPECT_THAT(index.virtuals(), ElementsAre("blas"));
    EXPECT_THAT(index.tagged("t"), ElementsAre("tool"));
    const auto demands = index.demands("lib");
    ASSERT_EQ(demands.size(), 1);
    EXPECT_EQ(demands[0].variant, "x");
    EXPECT_EQ(demands[0].value, "true");
    EXPECT_THAT(demands[0].by, ElementsAre("app", "tool"));
    EXPECT_EQ(index.demands("cc").at(0).value, "1");
}

TEST_F(IndexTest, AsksAValidatorOnce) {
    const auto body = "def pair(package, name, values):\n  " + mark() + R"(
  if len(values) > 1: raise SpackError("one at a time")
variant("m", default="a", values=("a", "b"), multi=True, validator=pair)
variant("n", default="1", values=bool, when="@1")
variant("n", default="1", values=int))";
    add("one", "app", body);
    const auto ask = [&](std::size_t variant, const Lines& given) {
        auto index = open();
        index.refresh();
        const auto& app = index.get("app");
        return index.rejection(app, app.variants.at(variant), given);
    };
    EXPECT_EQ(ask(1, {"a"}), std::nullopt);
    const auto while_indexing = marks();
    EXPECT_EQ(ask(1, {"b"}), std::nullopt);
    EXPECT_EQ(marks(), while_indexing);
    EXPECT_THAT(ask(1, {"a", "b"}), Optional(HasSubstr("one at a time")));
    EXPECT_THAT(ask(1, {"a", "b"}), Optional(HasSubstr("one at a time")));
    EXPECT_EQ(marks(), while_indexing + 1);
    EXPECT_EQ(ask(2, {"0"}), std::nullopt);
    EXPECT_NE(ask(2, {"many"}), std::nullopt);

    add("one", "app", replace_all(body, "> 1", "> 2"));
    EXPECT_EQ(ask(1, {"a", "b"}), std::nullopt);
}

TEST_F(IndexTest, AsksForRuntimeRulesOnce) {
    add("one", "cc", "@classmethod\ndef runtime_constraints(cls, *, spec, pkg):\n  " + mark() + R"(
  pkg("*").depends_on(f"rt@{spec.version}:", when="%cc", type="link", description="")
  pkg("rt").requires(f"@{spec.versions}", when="%cc")
  pkg("*").propagate("cc@:9", when="%cc"))");
    const auto compiler = spec::seal({.name = "cc",
                                      .repo = "one",
                                      .version = spec::Version::parse("1.2"),
                                      .arch = {"linux", "debian12", "x86_64"}});
    for (int round = 0; round < 2; ++round) {
        const auto index = open();
        const auto rules = index.runtime_rules(index.get("cc"), *compiler);
        ASSERT_EQ(rules.size(), 3);
        EXPECT_EQ(rules[0].spec.str(), "rt@1.2:");
        EXPECT_EQ(rules[0].types, spec::dep::link);
        EXPECT_EQ(rules[1].package + rules[1].spec.str(), "rt@=1.2");
        EXPECT_EQ(rules[2].kind, RuntimeRule::Kind::propagate);
    }
    EXPECT_EQ(marks(), 1);
}

TEST_F(IndexTest, RedoesWorkOnlyIfSomethingWasStale) {
    // Enough of them for several workers and threads.
    for (int i = 0; i < 600; ++i) add("one", fmt::format("p{}", i), "version('1')");
    const auto seen = [&](std::string_view name) {
        Lines versions;
        auto index = open();
        index.while_checking(
            [&] { versions.emplace_back(index.get(name).versions.at(0).version); });
        return versions;
    };
    EXPECT_THAT(seen("p599"), ElementsAre("1"));
    EXPECT_THAT(seen("p599"), ElementsAre("1"));
    add("one", "p599", "version('2')");
    EXPECT_THAT(seen("p599"), ElementsAre("1", "2"));
    EXPECT_THROW(seen("late"), Error);
    add("one", "late", "version('3')");
    EXPECT_THAT(seen("late"), ElementsAre("3"));
}

}  // namespace
}  // namespace weft::recipe

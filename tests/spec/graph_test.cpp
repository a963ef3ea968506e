#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "spec/format.hpp"
#include "spec/json.hpp"

namespace weft::spec {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Node draft(std::string_view text, std::vector<Dependency> dependencies = {}) {
    const auto spec = Spec::parse(text);
    Node node{spec.name, "site",     *spec.versions.single(),      spec.variants,
              {},        spec.flags, {"linux", "debian12", "zen3"}};
    node.dependencies = std::move(dependencies);
    return node;
}

class Graph : public testing::Test {
protected:
    Graph() {
        auto compiler = draft("llvm@15");
        compiler.external = {"/usr", {}, R"({"z": 1, "compilers": {"c": "/usr/bin/clang"}})"};
        llvm = seal(compiler);
        zlib = seal(draft("zlib@1.3~shared", {{seal(draft("gmake@4")), dep::build}}));
        mpich = seal(draft("mpich@4.1", {{zlib, dep::link}}));
        auto root =
            draft("app@2.1+shared io=hdf,csv cflags='-DA=\"b\" -g'",
                  {{mpich, dep::build | dep::link, {"mpi"}}, {llvm, dep::build, {"cxx", "c"}}});
        root.patches = {"ffff00001111", "aaaa22223333"};
        app = seal(root);
    }

    NodePtr llvm, zlib, mpich, app;
};

TEST_F(Graph, Satisfies) {
    for (const auto* text : {"site.app@2", "io=csv", "io:=csv,hdf", "patches=ffff", "cflags=-g",
                             "target=x86_64_v3:", "%c=clang@15", "^mpi", "^zlib~shared",
                             "^mpich %zlib", "^[when=~shared] nothing", "++absent"}) {
        EXPECT_TRUE(app->satisfies(Spec::parse(text))) << text;
    }
    for (const auto* text : {"lib", "other.app", "io:=csv", "patches=0000", "+absent", "++shared",
                             "target=haswell:", "%zlib", "^gmake", "%fortran=clang", "/0"}) {
        EXPECT_FALSE(app->satisfies(Spec::parse(text))) << text;
    }
    EXPECT_TRUE(app->has_attributes(Spec::parse("other+shared ^nothing")));
}

TEST_F(Graph, TheVersionOfAVirtualIsTheCallersToJudge) {
    const auto mpi_3 = [](const Node& node, const Spec& wanted) {
        return node.name == "mpich" && wanted.intersects(Spec::parse("mpi@:3"));
    };
    EXPECT_TRUE(app->satisfies(Spec::parse("^mpi@2:"), mpi_3));
    EXPECT_FALSE(app->satisfies(Spec::parse("^mpi@4:"), mpi_3));
    EXPECT_TRUE(mpich->satisfies(Spec::parse("mpi"), mpi_3));
}

TEST_F(Graph, TheHashCoversEverythingButOrder) {
    const auto rehash = [&](void (*change)(Node&)) {
        Node node = *app;
        node.hash.clear();
        change(node);
        return seal(node)->hash;
    };
    EXPECT_THAT(app->hash, testing::MatchesRegex("[a-z2-7]{32}"));
    EXPECT_EQ(app->hash, rehash([](Node& n) { std::swap(n.dependencies[0], n.dependencies[1]); }));
    EXPECT_NE(app->hash, rehash([](Node& n) { std::swap(n.patches[0], n.patches[1]); }));
    EXPECT_NE(app->hash, rehash([](Node& n) { n.package_hash = "edited"; }));
    EXPECT_NE(app->hash, rehash([](Node& n) { n.dependencies[1].types = dep::link; }));
    EXPECT_NE(app->hash,
              rehash([](Node& n) { n.dependencies[1].node = seal(draft("mpich@4.1")); }));
    EXPECT_NE(app->hash, rehash([](Node& n) { n.flags.pop_back(); }));
    EXPECT_NE(app->hash, rehash([](Node& n) { n.arch.target = "zen2"; }));
}

TEST_F(Graph, JsonReadsBackAndKeepsHashes) {
    const auto tool = seal(draft("tool@git.main=1", {{zlib, dep::run}}));
    const auto text = replace_all(to_json({app, tool}), zlib->hash, "foreign");
    const auto roots = roots_from_json("\xef\xbb\xbf" + text + "\r\n");
    ASSERT_EQ(roots.size(), 2);
    EXPECT_EQ(to_json(roots), text);
    EXPECT_EQ(roots[0]->patches, app->patches);
    EXPECT_EQ(roots[0]->find("zlib"), roots[1]->find("zlib"));
    EXPECT_EQ(roots[1]->find("zlib")->hash, "foreign");
    EXPECT_EQ(postorder(roots, dep::link).size(), 4);
}

TEST_F(Graph, BadJsonIsRefusedWithItsCause) {
    const auto good = to_json(mpich);
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {good.substr(0, 50), "parse error"},
             {replace_all(good, R"("version":5)", R"("version":6)"), "version 6"},
             {replace_all(good, zlib->hash, mpich->hash), "mpich depends on itself"},
             {replace_all(good, zlib->hash + R"(",)", R"(gone",)"), "no node has the hash gone"},
             {replace_all(good, "gmake", "../up"), "not a valid name"},
             {replace_all(good, "platform_os", "os"), "platform_os"},
             {std::string(100, '['), "nest"}}) {
        EXPECT_THAT([document = text] { from_json(document, "x.json"); },
                    ThrowsMessage<Error>(testing::AllOf(HasSubstr("x.json"), HasSubstr(cause))));
    }
}

TEST_F(Graph, Format) {
    const FormatOptions options{.prefix = [](const Node& node) { return "/store/" + node.name; }};
    EXPECT_EQ(format(*app, short_format), "app@2.1/" + app->hash.substr(0, 7));
    EXPECT_EQ(format(*app, "{variants}"), "+shared io:=csv,hdf patches:=aaaa222,ffff000");
    EXPECT_EQ(format(*app, "{arch=architecture} {%compiler.name}{compilers}"),
              "arch=linux-debian12-zen3 %llvm %c,cxx=clang@15");
    EXPECT_EQ(format(*app, "\\{{^mpi.name}\\} {^zlib.prefix} {^c.prefix}", options),
              "{mpich} /store/zlib /usr");
    EXPECT_EQ(format(*zlib, "{compiler.name} {variants.shared.value} {version.up_to_1}"),
              "none False 1");
    EXPECT_EQ(format(*zlib, "{@version}", {.color = true}), "\033[0;36m@1.3\033[0m");
    for (const auto* bad : {"{name", "name}", "{}", "{colour}", "{^gmake.name}", "{variants.no}"}) {
        EXPECT_THROW(format(*app, bad), Error) << bad;
    }
}

TEST_F(Graph, ATreeShowsEachNodeWhereItIsShallowest) {
    const auto top = seal(draft("top@1", {{mpich, dep::link}, {zlib, dep::run}}));
    TreeOptions options{.pattern = "{name}", .types = true};
    options.status = [](const Node& node) { return node.name == "zlib" ? "[+]  " : " -   "; };
    EXPECT_EQ(tree({top}, options),
              " -   [    ]  top\n"
              " -   [ l  ]      ^mpich\n"
              "[+]  [ lr ]      ^zlib\n"
              " -   [b   ]          ^gmake\n");
    EXPECT_EQ(tree({top}, {.pattern = "{name}",
                           .cover = TreeOptions::Cover::edges,
                           .follow = dep::link | dep::run}),
              "top\n    ^mpich\n        ^zlib\n    ^zlib\n");
}

}  // namespace
}  // namespace weft::spec

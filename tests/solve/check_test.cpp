// The checker is given a right answer with one thing changed, and has to say what.
#include "solve/check.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "solve/world.hpp"

namespace weft::solve {
namespace {

using spec::Node;
using testing::Contains;
using testing::HasSubstr;

const World world{
    .recipes = {{"app",
                 {R"(version("2"))", R"(version("1"))", R"(variant("asked", default=False))",
                  R"(variant("broken", default=False))", R"(variant("needed", default=True))",
                  R"(variant("old", default=False, when="@1"))",
                  R"(variant("mode", default="a", values=("a", "b", conditional("c", when="@1"))))",
                  R"(variant("many", default="a", values=("a", "none"), multi=True))",
                  R"(conflicts("+broken", when="@2"))", R"(requires("+needed"))",
                  R"(requires("mode=a", "mode=b", "@1", policy="one_of"))",
                  R"(depends_on("lib@2:+shared"))", R"(depends_on("mid"))",
                  R"(depends_on("api@2:"))", R"(depends_on("vendor"))"}},
                {"mid", {R"(version("1"))", R"(depends_on("lib"))"}},
                {"lib",
                 {R"(version("4", deprecated=True))", R"(version("3"))", R"(version("2"))",
                  R"(version("1"))", R"(variant("shared", default=True))"}},
                {"impl",
                 {R"(version("2"))", R"(version("1"))", R"(provides("api@:2", when="@2"))",
                  R"(provides("api@:1", when="@1"))"}},
                {"vendor", {R"(version("1"))"}}},
    .settings = {R"(vendor: {buildable: false, externals: [{spec: "vendor@1", prefix: /opt}]})",
                 R"(lib: {conflict: ["@2"]})"},
    .request = "app+asked",
};

using Tampering = std::function<void(Node&)>;

// The graph below `root`, with `change` made to the node called `name`.
spec::NodePtr doctored(const spec::NodePtr& root, std::string_view name, const Tampering& change) {
    std::map<const Node*, spec::NodePtr> copies;
    for (const spec::NodePtr& node : spec::postorder({root})) {
        if (node->external && node->name != name) {
            copies[node.get()] = node;
            continue;
        }
        Node copy = *node;
        copy.hash.clear();
        for (spec::Dependency& edge : copy.dependencies) edge.node = copies.at(edge.node.get());
        if (copy.name == name) change(copy);
        copies[node.get()] = spec::seal(std::move(copy));
    }
    return copies.at(root.get());
}

Tampering version(const char* text) {
    return [=](Node& node) { node.version = spec::Version::parse(text); };
}

Tampering without(const std::string& name) {
    return [=](Node& node) {
        std::erase_if(node.variants, [&](const auto& each) { return each.name == name; });
        std::erase_if(node.dependencies, [&](const auto& each) { return each.node->name == name; });
    };
}

Tampering variant(const char* text) {
    return [=](Node& node) {
        spec::Variant value = spec::Spec::parse(text).variants.at(0);
        value.exact = true;
        without(value.name)(node);
        node.variants.push_back(std::move(value));
    };
}

Tampering edge_to(const std::string& name, const std::function<void(spec::Dependency&)>& change) {
    return [=](Node& node) {
        for (spec::Dependency& edge : node.dependencies) {
            if (edge.node->name == name) change(edge);
        }
    };
}

std::vector<std::string> faults(std::string_view name, const Tampering& change,
                                const char* request = "app+asked") {
    const Stage stage(world);
    const spec::NodePtr right = solve(stage.problem()).roots.at(0);
    Problem problem = stage.problem();
    problem.roots = {spec::Spec::parse(request)};
    Site site(problem);
    // The checker knows an external by its address, in this site.
    const spec::NodePtr vendor = site.candidates(site.package("vendor")).at(0);
    const Tampering adopt = edge_to("vendor", [&](auto& edge) { edge.node = vendor; });
    return check(site, {doctored(doctored(right, "app", adopt), name, change)});
}

TEST(Check, AcceptsAnAnswerThatIsValidButNotTheBest) {
    EXPECT_THAT(faults("app", variant("mode=b")), testing::IsEmpty());
}

TEST(Check, NamesEachKindOfFault) {
    struct Case {
        const char* node;
        Tampering change;
        const char* fault;
    };
    const std::vector<Case> cases{
        {"app", variant("~asked"), "app@2 does not satisfy app+asked"},
        {"mid", version("7"), "mid@7 is no version to build"},
        {"lib", version("4"), "lib@4 is no version to build"},
        {"vendor", [](Node& node) { node.external.reset(); }, "vendor@1 may not be built"},
        {"app", without("broken"), "lacks the variant broken"},
        {"app", variant("+unknown"), "should not have +unknown"},
        {"app", variant("~old"), "should not have ~old"},
        {"app", variant("mode=z"), "cannot have mode"},
        {"app", variant("mode=a,b"), "cannot have mode"},
        {"app", variant("mode=c"), "cannot have mode"},
        {"app", variant("many=a,none"), "cannot have many"},
        {"app", variant("+broken"), "conflicts with +broken"},
        {"app", variant("~needed"), "breaks the requirement at app:10"},
        {"app", version("1"), "breaks the requirement at app:11"},
        {"lib", version("2"), "lib@2 breaks the requirement"},
        {"app", without("mid"), "app@2 lacks mid"},
        {"lib", version("1"), "app@2 lacks lib@2:+shared"},
        {"lib", variant("~shared"), "app@2 lacks lib@2:+shared"},
        {"impl", version("1"), "app@2 lacks api@2:"},
        {"app", edge_to("impl", [](auto& edge) { edge.virtuals.clear(); }), "app@2 lacks api@2:"},
        {"app", edge_to("mid", [](auto& edge) { edge.types = spec::dep::build; }), "lacks mid"},
        {"app", edge_to("mid", [](auto& edge) { edge.types |= spec::dep::run; }),
         "has no reason to depend so on mid"},
        {"mid",
         edge_to("lib", [](auto& edge) { edge.node = doctored(edge.node, "lib", version("1")); }),
         "is linked or run twice"},
    };
    for (const Case& each : cases) {
        EXPECT_THAT(faults(each.node, each.change), Contains(HasSubstr(each.fault)));
    }
}

TEST(Check, HoldsAnAnswerToTheDependenciesInTheRequest) {
    for (const char* request : {"app ^lib@2", "app %lib~shared", "app ^api@3", "mid"}) {
        EXPECT_THAT(faults("", {}, request), Contains(HasSubstr("does not satisfy"))) << request;
    }
}

}  // namespace
}  // namespace weft::solve

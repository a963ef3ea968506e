// A solved graph, read backwards: who uses each node, and what they ask of it.
//
// Most questions are answered from here, without a solve.
#pragma once

#include <map>
#include <set>

#include "solve/site.hpp"

namespace weft::why {

// A sentence, and the place that it rests on if there is one.
struct Remark {
    std::string text;
    Origin origin;
};

struct Use {
    const spec::Node* parent;
    const spec::Dependency* edge;
};

class Graph {
public:
    Graph(solve::Site& site, const solve::Solution& solution);

    [[nodiscard]] solve::Site& site() const { return site_; }
    [[nodiscard]] const solve::Solution& solution() const { return solution_; }
    // Nearest to the roots first. Those that only served to build an install come last.
    [[nodiscard]] const std::vector<const spec::Node*>& nodes() const { return nodes_; }
    [[nodiscard]] std::span<const spec::Node* const> solved() const {
        return std::span(nodes_).first(solved_);
    }
    [[nodiscard]] const spec::Node* find(std::string_view package_or_virtual) const;
    [[nodiscard]] const std::vector<Use>& uses(const spec::Node& node) const;  // nearest first
    [[nodiscard]] std::vector<std::string> virtuals(const spec::Node& node) const;
    [[nodiscard]] bool is_root(const spec::Node& node) const;
    [[nodiscard]] bool is_built(const spec::Node& node) const;
    [[nodiscard]] solve::Package& package(std::string_view name) const;

    // The directives that give an edge, or that constrain its far end.
    [[nodiscard]] std::vector<solve::Cause> directives(const Use& use) const;
    // What the request, the rules and its dependents ask of a node: of each, one object must hold.
    [[nodiscard]] std::vector<solve::Cause> demands(const spec::Node& node) const;
    // What a variant would be if nobody asked: the settings' value, or else the recipe's.
    [[nodiscard]] std::optional<spec::Variant> default_of(const spec::Node& node,
                                                          std::string_view variant) const;
    // The definition in force; null if the recipe has none.
    [[nodiscard]] const recipe::VariantDef* definition(const spec::Node& node,
                                                       std::string_view variant) const;

private:
    void add_requests(const spec::Node& node, std::vector<solve::Cause>& demands) const;

    solve::Site& site_;
    const solve::Solution& solution_;
    std::vector<const spec::Node*> nodes_;
    std::size_t solved_ = 0;
    std::map<std::string_view, std::vector<Use>> uses_;  // by hash
    std::set<std::string_view> built_;
};

std::string label(const spec::Node& node);       // "lib@2"
std::string copy_label(const spec::Node& node);  // "the installed lib@2/abcdefg"
// "lib+shared", and "lib fabrics=ucx" where the node has `fabrics:=ucx`.
spec::Spec with_variant(std::string_view package, spec::Variant variant);
// The parts of `wanted` that `node` does not have; empty if it has all. `^` edges are ignored.
spec::Spec unmet(const spec::Node& node, const spec::Spec& wanted);
bool meets(const spec::Node& node, const spec::Spec& wanted);
// Whether what `node` meets of a demand names this variant or, if that is empty, a version.
bool asks_for(const solve::Cause& demand, const spec::Node& node, std::string_view variant);

}  // namespace weft::why

#include "why/obstacles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "spec/format.hpp"

namespace weft::why {
namespace {

using solve::Cause;
using spec::Node;
using spec::Spec;

bool breaks(const Node& node, const Cause& demand) {
    return std::ranges::none_of(demand.objects, [&](const Spec& one) { return meets(node, one); });
}

Node changed(Node node, const Spec& wanted, const solve::Package& package) {
    const auto version = std::ranges::find_if(package.versions, [&](const auto& option) {
        return wanted.versions.contains(option.version);
    });
    if (!wanted.versions.contains(node.version) && version != package.versions.end())
        node.version = version->version;
    if (!wanted.arch.target.empty()) node.arch.target = wanted.arch.target;
    for (spec::Variant& own : node.variants) {
        const spec::Variant* other = wanted.variant(own.name);
        if (other == nullptr) continue;
        if (other->exact || own.kind != spec::Variant::Kind::multi) own.values.clear();
        std::erase(own.values, "none");
        for (const std::string& value : other->values) {
            if (std::ranges::count(own.values, value) == 0) own.values.push_back(value);
        }
        std::ranges::sort(own.values);
    }
    return node;
}

// A conflict in the recipe of `before` that it would run into as `after`.
std::optional<Obstacle> new_conflict(const Graph& graph, const Node& before, const Node& after) {
    const recipe::Recipe& recipe = *graph.package(before.name).recipe;
    for (const recipe::ConflictDef& directive : recipe.conflicts) {
        const Spec& what = recipe.specs[directive.spec];
        const Spec& when = recipe.specs[directive.when];
        const auto hits = [&](const Node& n) { return n.satisfies(what) && n.satisfies(when); };
        if (!hits(after) || hits(before)) continue;
        const Cause cause{.subject = solve::about(before.name, when),
                          .verb = "conflicts with",
                          .objects = {what},
                          .message = std::string(directive.message)};
        return Obstacle{{cause.text(), solve::origin_of(directive.place)}};
    }
    return std::nullopt;
}

// A dependency that only `after` has, and that the graph's node of that name does not meet.
std::optional<Obstacle> new_need(const Graph& graph, const Node& before, const Node& after) {
    const solve::Package& package = graph.package(before.name);
    for (const recipe::DependencyDef& directive : package.recipe->dependencies) {
        const Spec& when = package.recipe->specs[directive.when];
        if (graph.site().types_of(package, directive) == 0 || !after.satisfies(when) ||
            before.satisfies(when))
            continue;
        const Spec& wanted = package.recipe->specs[directive.spec];
        const Node* present = graph.find(wanted.name);
        if (present == nullptr || present->name != wanted.name) continue;
        const Node needed = changed(*present, wanted, graph.package(wanted.name));
        for (const Cause& demand : graph.demands(*present)) {
            if (demand.subject.name == before.name || !breaks(needed, demand)) continue;
            const Cause cause{solve::about(before.name, when), "needs", {wanted}};
            return Obstacle{{cause.text() + ", but " + demand.text(), demand.origin}};
        }
    }
    return std::nullopt;
}

// `subject` names the copy in the sentence.
std::optional<Obstacle> broken_demand(const Graph& graph, const Node& node, const Node& copy,
                                      std::string_view subject) {
    for (const Cause& demand : graph.demands(node)) {
        if (!breaks(copy, demand)) continue;
        const Spec lacking = unmet(copy, demand.objects.front());
        const bool is_feature = !lacking.empty() && lacking == Spec{.variants = lacking.variants} &&
                                lacking.str().find('~') == std::string::npos;
        std::string text = demand.text();
        if (is_feature) {
            text = fmt::format("{} lacks {}, and {}", subject, lacking.str(), text);
        } else if (subject != "it") {
            text = fmt::format("{} will not do, as {}", subject, text);
        }
        return Obstacle{{text, demand.origin}, demand.is_asked()};
    }
    return std::nullopt;
}

// The graph's node in the place that `edge` fills for a copy.
const Node* counterpart(const Graph& graph, const spec::Dependency& edge) {
    const Node* node = graph.find(edge.node->name);
    for (const std::string& name : edge.virtuals) {
        if (node == nullptr) node = graph.find(name);
    }
    return std::ranges::count(graph.solved(), node) > 0 ? node : nullptr;
}

}  // namespace

std::optional<Obstacle> obstacle_to_change(const Graph& graph, const Node& node,
                                           const Spec& wanted) {
    const solve::Package& package = graph.package(node.name);
    if (package.recipe == nullptr) return std::nullopt;
    const auto after = std::make_shared<const Node>(changed(node, wanted, package));
    for (const Cause& demand : graph.demands(node)) {
        if (!breaks(*after, demand)) continue;
        return Obstacle{.remark = {demand.text(), demand.origin},
                        .is_asked = demand.is_asked(),
                        .is_required = demand.kind == Cause::Kind::requirement};
    }
    if (auto found = new_conflict(graph, node, *after)) return found;
    for (const Use& use : graph.uses(node)) {
        if (!graph.is_built(*use.parent)) continue;
        Node parent = *use.parent;
        parent.dependencies[use.edge - use.parent->dependencies.data()].node = after;
        if (auto found = new_conflict(graph, *use.parent, parent)) return found;
    }
    return new_need(graph, node, *after);
}

std::optional<Obstacle> obstacle_to_copy(const Graph& graph, const Node& node, const Node& copy) {
    if (auto found = broken_demand(graph, node, copy, "it")) return found;

    // A copy comes with all that it links to or runs.
    std::optional<Obstacle> mismatch;
    std::vector<const Node*> below{&copy};
    for (std::size_t i = 0; i < below.size(); ++i) {
        for (const spec::Dependency& edge : below[i]->dependencies) {
            if (graph.site().is_trimmed(edge) ||
                std::ranges::count(below, edge.node->hash, &Node::hash) > 0)
                continue;
            below.push_back(edge.node.get());
            const Node* rival = counterpart(graph, edge);
            if (rival == nullptr || rival->hash == edge.node->hash) continue;
            const std::string own = spec::format(*edge.node, spec::short_format);
            if (auto found = broken_demand(graph, *rival, *edge.node, "its " + own)) {
                found->below = rival->name;
                return found;
            }
            if (mismatch || (graph.is_built(*rival) && rival->name == edge.node->name)) continue;
            mismatch = Obstacle{{fmt::format("it was built on {}, and the graph has {}", own,
                                             spec::format(*rival, spec::short_format))}};
        }
    }
    return mismatch;
}

std::vector<spec::NodePtr> closest_first(const Graph& graph, const Node& node,
                                         std::vector<spec::NodePtr> copies) {
    const std::vector<Cause> demands = graph.demands(node);
    std::map<const Node*, std::ptrdiff_t> misses;
    for (const spec::NodePtr& copy : copies) {
        misses[copy.get()] = std::ranges::count_if(
            demands, [&](const Cause& demand) { return breaks(*copy, demand); });
    }
    std::ranges::stable_sort(copies, [&](const spec::NodePtr& a, const spec::NodePtr& b) {
        return std::tie(misses[a.get()], b->version) < std::tie(misses[b.get()], a->version);
    });
    return copies;
}

}  // namespace weft::why

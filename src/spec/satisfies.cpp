// Whether a spec, abstract or concrete, meets a constraint. One walk serves both; the small
// overloads at the top are all that differs between them.

#include <algorithm>
#include <unordered_set>

#include "spec/node.hpp"
#include "spec/target.hpp"

namespace weft::spec {
namespace {

const std::vector<Edge>& edges_of(const Spec& spec) {
    return spec.edges;
}
const std::vector<Dependency>& edges_of(const Node& node) {
    return node.dependencies;
}
const Spec& child_of(const Edge& edge) {
    return edge.spec;
}
const Node& child_of(const Dependency& edge) {
    return *edge.node;
}

bool version_fits(const Spec& spec, const VersionSet& set) {
    return spec.versions.satisfies(set);
}
bool version_fits(const Node& node, const VersionSet& set) {
    return set.contains(node.version);
}

// Like Spack, this asks of a range of targets only that it overlap.
bool target_fits(const Spec& spec, const std::string& ranges) {
    return !spec.arch.target.empty() && !target_intersection(spec.arch.target, ranges).empty();
}
bool target_fits(const Node& node, const std::string& ranges) {
    return target_in(node.arch.target, ranges);
}

bool may_hold(const Spec& spec, const Spec& when, const Provides& /*unused*/) {
    return spec.intersects(when);
}
bool may_hold(const Node& node, const Spec& when, const Provides& provides) {
    return node.satisfies(when, provides);
}

// A conditional edge counts only if it is there whenever the wanted one is.
bool is_present(const Edge& edge, const Edge& wanted) {
    return !edge.when || (wanted.when && wanted.when->satisfies(*edge.when));
}
bool is_present(const Dependency& /*edge*/, const Edge& /*wanted*/) {
    return true;
}

// Without a recipe to ask, a concrete edge's word is taken for the version of its virtual.
bool provides_version(const Spec& /*provider*/, const Spec& /*wanted*/,
                      const Provides& /*unused*/) {
    return false;
}
bool provides_version(const Node& provider, const Spec& wanted, const Provides& provides) {
    return !provides || provides(provider, wanted);
}

bool has_variant(const Spec& spec, const Variant& wanted) {
    const auto* variant = spec.variant(wanted.name);
    return variant != nullptr && !variant->propagate && variant->satisfies(wanted);
}
bool has_variant(const Node& node, const Variant& wanted) {
    if (wanted.name == "patches") {
        const auto all = node.attributes();
        return has_variant(all, wanted);
    }
    const auto* variant = node.variant(wanted.name);
    return variant != nullptr && variant->satisfies(wanted);
}

// Whether `test` holds for an edge of `start`, or for one that edges of `types` lead to.
template <typename Vertex, typename Test>
bool any_edge(const Vertex& start, DepTypes types, Test test) {
    const auto& own = edges_of(start);
    if (std::ranges::any_of(own, test)) return true;
    if (own.empty() || types == 0) return false;

    std::vector<const Vertex*> pending{&start};
    std::unordered_set<const Vertex*> seen;
    while (!pending.empty()) {
        const auto* vertex = pending.back();
        pending.pop_back();
        for (const auto& edge : edges_of(*vertex)) {
            if (edge.types != 0 && (edge.types & types) == 0) continue;
            if (vertex != &start && test(edge)) return true;
            if (seen.insert(&child_of(edge)).second) pending.push_back(&child_of(edge));
        }
    }
    return false;
}

// A propagated variant binds only the nodes that have it.
template <typename Vertex>
bool agrees(const Vertex& vertex, const Variant& wanted) {
    const auto* variant = vertex.variant(wanted.name);
    return variant == nullptr || variant->satisfies(wanted);
}

template <typename Vertex>
bool propagated_below(const Vertex& vertex, const std::vector<Variant>& variants) {
    return std::ranges::all_of(variants, [&](const Variant& wanted) {
        const auto differs = [&](const auto& edge) { return !agrees(child_of(edge), wanted); };
        return !wanted.propagate ||
               (agrees(vertex, wanted) && !any_edge(vertex, dep::all, differs));
    });
}

bool field_fits(const std::string& have, const std::string& wanted) {
    return wanted.empty() || have == wanted || (wanted == "*" && !have.empty());
}

template <typename Vertex>
bool attributes_fit(const Vertex& vertex, const Spec& wanted) {
    const auto has_wanted_variant = [&](const Variant& variant) {
        return variant.propagate ? agrees(vertex, variant) : has_variant(vertex, variant);
    };
    const auto has_flag = [&](const Flag& flag) {
        return std::ranges::any_of(vertex.flags, [&](const Flag& own) {
            return own.kind == flag.kind && own.value == flag.value;
        });
    };
    return version_fits(vertex, wanted.versions) && vertex.hash.starts_with(wanted.hash) &&
           (vertex.repo.empty() || field_fits(vertex.repo, wanted.repo)) &&
           std::ranges::all_of(wanted.variants, has_wanted_variant) &&
           field_fits(vertex.arch.platform, wanted.arch.platform) &&
           field_fits(vertex.arch.os, wanted.arch.os) &&
           (wanted.arch.target.empty() || target_fits(vertex, wanted.arch.target)) &&
           std::ranges::all_of(wanted.flags, has_flag);
}

bool node_fits(const Spec& spec, const Spec& wanted) {
    return attributes_fit(spec, wanted) && propagated_below(spec, wanted.variants) &&
           propagated_below(wanted, spec.variants);
}
bool node_fits(const Node& node, const Spec& wanted) {
    return attributes_fit(node, wanted) && propagated_below(node, wanted.variants);
}

template <typename Vertex>
bool edges_fit(const Vertex& vertex, const Spec& constraint, const Provides& provides);

template <typename Link>
bool edge_fits(const Link& edge, const Edge& wanted, const Provides& provides) {
    const auto carries = [&](const std::string& name) {
        return std::ranges::find(edge.virtuals, name) != edge.virtuals.end();
    };
    const auto& child = child_of(edge);
    const bool by_name = wanted.spec.name.empty() || wanted.spec.name == child.name;
    if (!by_name && !carries(wanted.spec.name)) return false;
    if ((edge.types & wanted.types) != wanted.types || !is_present(edge, wanted) ||
        !std::ranges::all_of(wanted.virtuals, carries)) {
        return false;
    }
    const bool fits =
        by_name ? node_fits(child, wanted.spec)
                : wanted.spec.versions.is_any() || provides_version(child, wanted.spec, provides);
    return fits && edges_fit(child, wanted.spec, provides);
}

template <typename Vertex>
bool edges_fit(const Vertex& vertex, const Spec& constraint, const Provides& provides) {
    for (const auto& wanted : constraint.edges) {
        if (wanted.when && !may_hold(vertex, *wanted.when, provides)) continue;
        const DepTypes through = wanted.direct ? 0 : dep::link | dep::run;
        const auto fits = [&](const auto& edge) { return edge_fits(edge, wanted, provides); };
        if (!any_edge(vertex, through, fits)) return false;
    }
    return true;
}

}  // namespace

bool Variant::satisfies(const Variant& other) const {
    if (name != other.name) return false;
    if (other.exact) return exact && values == other.values;
    const bool by_prefix = name == "patches";
    return std::ranges::all_of(other.values, [&](const std::string& wanted) {
        return std::ranges::any_of(values, [&](const std::string& value) {
            return by_prefix ? value.starts_with(wanted) : value == wanted;
        });
    });
}

bool Spec::satisfies(const Spec& other) const {
    if (!name.empty() && !other.name.empty() && name != other.name) return false;
    return node_fits(*this, other) && edges_fit(*this, other, {});
}

bool Node::satisfies(const Spec& constraint, const Provides& provides) const {
    const bool fits = constraint.name.empty() || constraint.name == name
                          ? node_fits(*this, constraint)
                          : provides && provides(*this, constraint);
    return fits && edges_fit(*this, constraint, provides);
}

bool Node::has_attributes(const Spec& constraint) const {
    return attributes_fit(*this, constraint);
}

}  // namespace weft::spec

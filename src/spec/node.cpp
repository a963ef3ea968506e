#include "spec/node.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/digest.hpp"
#include "spec/canonical.hpp"
#include "spec/json_node.hpp"

namespace weft::spec {
namespace {

// Nodes are told apart by hash, since graphs read from several files repeat what they share.
void visit(const NodePtr& node, DepTypes types, std::unordered_set<std::string_view>& seen,
           std::vector<NodePtr>& order) {
    if (!seen.insert(node->hash).second) return;
    for (const auto& edge : node->dependencies) {
        if (types == dep::all || (edge.types & types) != 0) visit(edge.node, types, seen, order);
    }
    order.push_back(node);
}

}  // namespace

const Variant* Node::variant(std::string_view variant_name) const {
    const auto found = std::ranges::find(variants, variant_name, &Variant::name);
    return found == variants.end() ? nullptr : &*found;
}

Spec Node::attributes() const {
    Spec spec{name, repo, {}, VersionSet(version), variants, flags, arch};
    if (!patches.empty()) {
        Variant digests{"patches", patches, Variant::Kind::multi, true};
        sort_unique(digests.values);
        const auto place =
            std::ranges::lower_bound(spec.variants, digests.name, {}, &Variant::name);
        spec.variants.insert(place, std::move(digests));
    }
    return spec;
}

const Node* Node::find(std::string_view wanted) const {
    const auto leads_there = [&](const Dependency& edge) {
        return edge.node->name == wanted ||
               std::ranges::find(edge.virtuals, wanted) != edge.virtuals.end();
    };
    for (const auto& edge : dependencies) {
        if ((edge.types & (dep::build | dep::test)) != 0 && leads_there(edge))
            return edge.node.get();
    }
    if (name == wanted) return this;

    std::vector<const Node*> queue{this};
    std::unordered_set<const Node*> seen;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const auto& edge : queue[next]->dependencies) {
            if ((edge.types & (dep::link | dep::run)) == 0) continue;
            if (leads_there(edge)) return edge.node.get();
            if (seen.insert(edge.node.get()).second) queue.push_back(edge.node.get());
        }
    }
    return nullptr;
}

NodePtr seal(Node node) {
    std::ranges::sort(node.variants, {}, &Variant::name);
    for (auto& variant : node.variants) {
        sort_unique(variant.values);
        variant.exact = true;
        variant.propagate = false;
    }
    std::ranges::stable_sort(node.flags, {}, &Flag::kind);
    for (auto& flag : node.flags) flag.propagate = false;
    for (auto& edge : node.dependencies) sort_unique(edge.virtuals);
    std::ranges::sort(node.dependencies, [](const Dependency& a, const Dependency& b) {
        return std::tie(a.node->name, a.node->hash) < std::tie(b.node->name, b.node->hash);
    });
    if (node.hash.empty()) {
        if (node.external) {
            node.external->extra_attributes = canonical_object(node.external->extra_attributes);
        }
        node.hash = base32(sha256(hashed_text(node))).substr(0, 32);
    }
    return std::make_shared<const Node>(std::move(node));
}

std::vector<NodePtr> postorder(const std::vector<NodePtr>& roots, DepTypes types) {
    std::unordered_set<std::string_view> seen;
    std::vector<NodePtr> order;
    for (const auto& root : roots) visit(root, types, seen, order);
    return order;
}

}  // namespace weft::spec

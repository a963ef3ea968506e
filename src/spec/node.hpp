// Concrete specs: an immutable graph, and all that the solving half hands to the building half.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "spec/spec.hpp"

namespace weft::spec {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

// Whether a node's recipe provides a virtual such as `mpi@3:`, which the graph does not record.
using Provides = std::function<bool(const Node& provider, const Spec& wanted)>;

struct Dependency {
    NodePtr node;
    DepTypes types = 0;
    std::vector<std::string> virtuals;  // sorted
};

struct External {
    std::string prefix;
    std::vector<std::string> modules;
    std::string extra_attributes;  // a JSON object, or empty
};

struct Node {
    std::string name;
    std::string repo;  // the namespace
    Version version;
    std::vector<Variant> variants;     // sorted by name, without `patches`
    std::vector<std::string> patches;  // SHA-256 digests, in the order they are applied
    std::vector<Flag> flags;
    Arch arch;
    std::optional<External> external;
    std::vector<Dependency> dependencies;  // sorted by name, then hash
    std::string package_hash;              // of the recipe's code and the source
    std::string hash;

    [[nodiscard]] const Variant* variant(std::string_view variant_name) const;
    // A virtual in `constraint` matches through the edges that name it. Its version is checked
    // only by `provides`, which also lets this node itself stand for a virtual.
    [[nodiscard]] bool satisfies(const Spec& constraint, const Provides& provides = {}) const;
    // The same, for this node's own attributes: the constraint's name and edges are ignored.
    [[nodiscard]] bool has_attributes(const Spec& constraint) const;
    // This node's own attributes as a constraint, `patches` among the variants: no edges, no hash.
    [[nodiscard]] Spec attributes() const;
    // The nearest node called `wanted`, or providing it, that this one can use: itself, a direct
    // dependency, or one below through link and run edges. Null if there is none.
    [[nodiscard]] const Node* find(std::string_view wanted) const;
};

// Sorts what must be sorted, computes the hash unless there is one, and freezes the node.
NodePtr seal(Node node);

// Every node below `roots` through edges of `types`, once each, dependencies first.
std::vector<NodePtr> postorder(const std::vector<NodePtr>& roots, DepTypes types = dep::all);

}  // namespace weft::spec

// spec.json, version 5: how Spack and weft exchange concrete graphs.
//
// Writing appends to one string, without a document tree, since `spec --json` is timed end to end.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace weft::spec {

// One line, with no newline. The first root is the first node, as Spack requires.
std::string to_json(const std::vector<NodePtr>& roots);
inline std::string to_json(const NodePtr& root) {
    return to_json(std::vector{root});
}
// One element of "nodes", as `find --json` and lock files hold them.
std::string node_to_json(const Node& node);

// The document's first node, with all below it. Nodes keep their hashes. `source` names the file
// in errors; a version other than 5 is refused.
NodePtr from_json(std::string_view text, const std::string& source = "spec.json");
// The first node, then every other that nothing in the document depends on.
std::vector<NodePtr> roots_from_json(std::string_view text,
                                     const std::string& source = "spec.json");

}  // namespace weft::spec

// Nodes out of a larger JSON document, such as a lock file. The functions throw an Error, or one
// of the JSON library's exceptions, that does not name the file.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

#include <exception>
#include "spec/node.hpp"

namespace weft::spec {

// "parse error at line 1...", without the library's "[json.exception...] ".
std::string reason(const std::exception& json_error);

// Refuses brackets that nest too deep to be printed again, and more values than any lock has.
nlohmann::json parse_json(std::string_view text);

// A node for each element of `entries`, a list like spec.json's "nodes".
std::vector<NodePtr> nodes_from_json(const nlohmann::json& entries);

// Rewrites a node of an older spec.json, of format 1 to 4, as Spack does on reading one.
void upgrade_node(nlohmann::json& node, int version);

}  // namespace weft::spec

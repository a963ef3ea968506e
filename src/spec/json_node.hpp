// What sealing needs of the JSON code. Private to this folder.
#pragma once

#include <string>

#include "spec/node.hpp"

namespace weft::spec {

// What a node's hash is the digest of: its entry in spec.json, less the CPU's description, so that
// a newer CPU table changes no hash.
std::string hashed_text(const Node& node);

// A JSON object with its keys sorted and no spaces. Empty for one that has no keys.
std::string canonical_object(const std::string& text);

}  // namespace weft::spec

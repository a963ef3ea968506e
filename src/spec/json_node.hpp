// The parts of the JSON code that work on one node. Private to this folder.
#pragma once

#include <exception>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "spec/node.hpp"

namespace weft::spec {

constexpr int max_nesting = 64;  // of brackets
constexpr int max_chain = 1000;  // of dependencies; graphs are walked recursively everywhere

// An element of spec.json's "nodes", without its dependencies, and not sealed.
Node read_attributes(const nlohmann::json& entry);

// What a node's hash is the digest of: its entry in spec.json, less the CPU's description, so that
// a newer CPU table changes no hash.
std::string hashed_text(const Node& node);

// A JSON object with its keys sorted and no spaces. Empty for one that has no keys.
std::string canonical_object(const std::string& text);

}  // namespace weft::spec

// What a node that was read from JSON must be like. Private to this folder.
//
// Anyone may have written a lock or a cache's index, and a node's words go on to paths, command
// lines, module files and terminals. They are checked here, once: no name, hash or version can be
// `..` or start with a dash, and nothing can hold a control character.
#pragma once

#include <string_view>

#include "spec/node.hpp"

namespace weft::spec {

// Each throws an Error.
void vet(const Node& node);            // but not its dependencies
void vet_name(std::string_view name);  // of a package or a virtual

}  // namespace weft::spec

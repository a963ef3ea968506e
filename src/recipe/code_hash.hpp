// The digest of a recipe's code, which goes into the hash of every node built from it.
//
// It is taken from tokens, not from Python's syntax tree: that differs between Python versions,
// and building it would double the time of a first index.
#pragma once

#include <string>
#include <string_view>

namespace weft::recipe {

// Python source, one statement a line, without what cannot change a build: comments, layout, the
// choice of quotes, docstrings, directives, where to download from, and blocks of only those.
[[nodiscard]] std::string canonical_code(std::string_view source);

}  // namespace weft::recipe

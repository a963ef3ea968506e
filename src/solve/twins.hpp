// What a reused install runs on, for new nodes to share.
//
// A runtime or a libc follows from the compiler and is not chosen among installs, since it comes
// out with the hash that it had. But Spack's has another hash, and a graph should not hold both.
#pragma once

#include <vector>

#include "spec/node.hpp"

namespace weft::solve {

// The one of `known` that differs from `node` only in its hashes; or else `node`.
const spec::NodePtr& twin_of(const spec::NodePtr& node, const std::vector<spec::NodePtr>& known);

}  // namespace weft::solve

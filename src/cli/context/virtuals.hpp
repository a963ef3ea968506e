// Lets the name of a virtual, such as `mpi`, match the nodes that provide it.
#pragma once

#include "spec/node.hpp"

namespace weft::cli {

class Context;

// For Node::satisfies. The recipes are opened at its first call.
spec::Provides provides_in(Context& context);

}  // namespace weft::cli

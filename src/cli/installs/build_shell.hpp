// Running a user's own commands as a recipe's would be run.
#pragma once

#include <vector>

#include "base/process.hpp"
#include "spec/node.hpp"

namespace weft::cli {

class Context;

// The whole environment of the node's build. Throws an Error if a dependency is not installed.
Environ build_environment(Context& context, const spec::NodePtr& node, bool dirty);

// Replaces weft with the command, which is looked for in the PATH of `variables`.
[[noreturn]] void become(std::vector<std::string> command, const Environ& variables);

}  // namespace weft::cli

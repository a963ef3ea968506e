// Brings up to date what is made from an environment's installs.
#pragma once

#include <vector>

#include "env/roots.hpp"

namespace weft::cli {

class Context;

// Runs in an environment, with its folder locked, after its lock or its installs have changed.
// `roots` are all that it has locked, installed or not.
void after_change(Context& context, const std::vector<env::Root>& roots);

}  // namespace weft::cli

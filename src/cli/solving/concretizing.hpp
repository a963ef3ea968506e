// Solves what an environment asks for and has not locked yet.
#pragma once

#include "cli/solving/solving.hpp"
#include "env/lock.hpp"

namespace weft::cli {

// The lock for `groups`, which keeps what `old` has for them. It writes nothing, and throws an
// Error if a spec has no solution.
env::Lock completed(Context& context, std::vector<env::Group> groups, env::Lock old,
                    const SolveOptions& options);

}  // namespace weft::cli

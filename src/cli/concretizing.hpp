// Solves what an environment asks for and has not locked yet.
#pragma once

#include "cli/solving.hpp"
#include "env/roots.hpp"

namespace weft::cli {

// A root for each spec of `groups`, in their order. Each group must come after those that it needs.
// Those in `locked` stay as they are, and the rest of `locked` is dropped. It writes nothing, and
// throws an Error if a spec has no solution.
std::vector<env::Root> concretize_groups(Context& context, const std::vector<env::Group>& groups,
                                         const std::vector<env::Root>& locked,
                                         const SolveOptions& options);

}  // namespace weft::cli

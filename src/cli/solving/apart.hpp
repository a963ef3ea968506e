// Solves independent roots on all cores.
//
// The workers are forked, not threads: the index and the store decode lazily, and a lock around
// each look-up would tax every single solve. They hand back each node once, in the store's compact
// form, so that thousands of roots share one graph.
#pragma once

#include "cli/solving/solver.hpp"

namespace weft::cli {

struct SolvedApart {
    std::vector<spec::NodePtr> nodes;  // for each root; null where it has no solution
    std::vector<std::string> warnings;
};

// `remarks` gives the warnings about one solution.
SolvedApart solve_apart(
    Solver& solver, const std::vector<spec::Spec>& roots, int jobs,
    const std::function<std::vector<std::string>(const solve::Solution&)>& remarks);

}  // namespace weft::cli

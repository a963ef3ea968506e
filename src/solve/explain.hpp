// Says why a problem has no solution.
#pragma once

#include "solve/encoder.hpp"

namespace weft::solve {

// Constraints that cannot hold together, none of which can be spared: the request's first, then the
// others in the order in which the request leads to them.
std::vector<Cause> explain(Site& site, Encoder& failed);

}  // namespace weft::solve

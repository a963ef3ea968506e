// The checks of a graph as a whole, which need no knowledge of what its libraries can do.
#pragma once

#include "doctor/library.hpp"
#include "doctor/linkage_rules.hpp"

namespace weft::doctor {

// `subjects` is closed under link and run edges, with dependencies first. Causes come first, and
// the linkage of what stands on a broken dependency is not looked at: it would only repeat them.
std::vector<Finding> check_graph(const std::vector<Subject>& subjects, const store::Store& store,
                                 const Libraries& libraries, const LinkageRules& rules);

}  // namespace weft::doctor

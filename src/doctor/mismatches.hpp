// Layers that do not suit each other. One set of rules serves before a build, when it reads what
// was asked for, and after it, when it reads what was built.
#pragma once

#include <span>

#include "doctor/library.hpp"

namespace weft::doctor {

// What the libraries among `subjects` will have, going by their specs. It looks at no prefix.
std::vector<Report> foresee(std::span<const Subject> subjects, Libraries& libraries);

// A rule that rests on an unknown, or on a library that is not in the graph, finds nothing.
std::vector<Finding> find_mismatches(std::span<const Report> reports, Libraries& libraries);

}  // namespace weft::doctor

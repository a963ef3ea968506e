// Two copies of one library in a process.
//
// A process is a binary, what it loads, and the plug-ins of each package that it loads from. The
// loader takes only one file for a name, so its trace of a program hides that a library there was
// linked against another. That library's own trace shows it.
#pragma once

#include "doctor/survey.hpp"

namespace weft::doctor {

std::vector<Finding> find_copies(const Survey& survey, const LinkageRules& rules);

}  // namespace weft::doctor

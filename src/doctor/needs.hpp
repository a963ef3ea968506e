// Libraries that cannot be loaded, and libraries that come from no declared dependency. Each is one
// finding, laid on the lowest package that needs it.
#pragma once

#include "doctor/survey.hpp"

namespace weft::doctor {

std::vector<Finding> find_unresolved(const Survey& survey, const LinkageRules& rules);
std::vector<Finding> find_undeclared(const Survey& survey, const store::Store& store,
                                     const LinkageRules& rules);

}  // namespace weft::doctor

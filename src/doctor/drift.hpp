// What is no longer as it was when things were built on it: installs that were deleted, and
// externals that have vanished or changed. The installs affected are sought in the whole store.
#pragma once

#include "doctor/library.hpp"
#include "doctor/linkage_rules.hpp"

namespace weft::doctor {

std::vector<Finding> find_deleted(const std::vector<Subject>& subjects, const store::Store& store);
std::vector<Finding> find_changed(const std::vector<Subject>& subjects, const store::Store& store,
                                  const Libraries& libraries, const LinkageRules& rules);

// The installs that link to or run any of `nodes`, directly or not.
std::vector<spec::NodePtr> standing_on(const std::vector<spec::NodePtr>& nodes,
                                       const store::Store& store);

}  // namespace weft::doctor

// Externals that a site gives by `modules`.
#pragma once

#include <vector>

#include "base/process.hpp"
#include "config/packages.hpp"

namespace weft::cli {

class Context;

// Gives a prefix to each that lacks one, if its modules tell it. One that this host does not have
// is no error yet: sites share one file among machines.
void locate_by_modules(Context& context, config::Packages& packages);

// The variables that its modules set; none if they do not load.
Environ variables_of_modules(Context& context, const spec::Node& external);

// Before anything is built: throws an Error, with the setting's place, for an external that a
// build would need and whose modules do not load or give no prefix.
void require_modules(Context& context, const config::Packages& packages,
                     const std::vector<spec::NodePtr>& roots);

}  // namespace weft::cli

// A package's versions as a site sees them. The index holds only what recipes say, so that a change
// of the settings never makes it stale.
#pragma once

#include <vector>

#include "config/packages.hpp"
#include "recipe/recipe.hpp"

namespace weft::recipe {

// The recipe's versions with the site's `sources` laid over them, newest first. They view both.
[[nodiscard]] std::vector<VersionDef> site_versions(const Recipe& recipe,
                                                    const config::Packages& packages);

}  // namespace weft::recipe

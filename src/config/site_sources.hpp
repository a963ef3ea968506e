// What packages.yaml lays over a recipe: `sources`, and Spack's `package_attributes`.
#pragma once

#include "config/packages.hpp"
#include "config/section.hpp"

namespace weft::config {

// Fills in those two from the package's `entry`.
void read_site_sources(Section& section, const Value& entry, Package& package);

}  // namespace weft::config

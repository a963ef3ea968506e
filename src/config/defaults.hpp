// The settings that Spack 1.2 ships, as far as they bear on a solve: its answers depend on them.
#pragma once

#include "config/value.hpp"

namespace weft::config {

Value default_packages();
Value default_concretizer();

}  // namespace weft::config

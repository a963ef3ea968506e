// Reading the sections that packages.hpp describes. Each throws an Error with the file, line and
// column of a mistake.
#pragma once

#include "config/edit.hpp"
#include "config/packages.hpp"
#include "config/scopes.hpp"

namespace weft::config {

Packages read_packages(const Scopes& scopes);
Concretizer read_concretizer(const Scopes& scopes);  // but for `allow_deprecated`, a Setting
Toolchains read_toolchains(const Scopes& scopes);

// As if `found` had been read from packages.yaml.
External external_from(const FoundExternal& found, Origin origin);

}  // namespace weft::config

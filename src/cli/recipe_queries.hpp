// What the commands that query recipes share.
#pragma once

#include <string_view>

#include "recipe/index.hpp"

namespace weft::cli {

// The name in a spec as the index prints it, for a fraction of the cost of parsing it.
std::string_view name_in(const recipe::Recipe& recipe, recipe::SpecId id);

// The version that is chosen when nothing speaks against it; null if there is none.
const recipe::VersionDef* preferred_version(const recipe::Recipe& recipe);

// Null, after a warning, if the recipe is broken: one such must not end a listing of thousands.
const recipe::Recipe* find_or_warn(const recipe::Index& index, std::string_view name,
                                   std::string_view repo = {});

}  // namespace weft::cli

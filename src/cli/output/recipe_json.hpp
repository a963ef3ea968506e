// Recipes as JSON, for scripts. Each function gives one object, on one line.
#pragma once

#include <string>

#include "recipe/recipe.hpp"

namespace weft::cli {

// An element of Spack's `list --format version_json`.
std::string summary_json(const recipe::Recipe& recipe);
// Every directive.
std::string directives_json(const recipe::Recipe& recipe);

}  // namespace weft::cli

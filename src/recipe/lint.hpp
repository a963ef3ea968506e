// What is legal in a repository, but unlikely to be what its author meant.
#pragma once

#include <string>
#include <vector>

#include "recipe/recipe.hpp"
#include "recipe/repository.hpp"

namespace weft::recipe {

// Each message starts with its place.
[[nodiscard]] std::vector<std::string> lint(const Recipe& recipe);
[[nodiscard]] std::vector<std::string> lint(const Repository& repository);

}  // namespace weft::recipe

// What is legal in a repository, but unlikely to be what its author meant.
#pragma once

#include <string>
#include <vector>

#include "recipe/index.hpp"
#include "recipe/recipe.hpp"
#include "recipe/repository.hpp"

namespace weft::recipe {

// Each message starts with its place.
[[nodiscard]] std::vector<std::string> lint(const Recipe& recipe);
[[nodiscard]] std::vector<std::string> lint(const Repository& repository);

// Dependencies that no repository has, and conditions on variants that the recipe lacks.
[[nodiscard]] std::vector<std::string> unknown_names(const std::vector<const Recipe*>& recipes,
                                                     const Index& index);

}  // namespace weft::recipe

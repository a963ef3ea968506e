// From a recipe's section of the index to the values that the solver reads. No text is copied.
#pragma once

#include <string_view>
#include <vector>

#include "recipe/index_file.hpp"
#include "recipe/recipe.hpp"

namespace weft::recipe {

[[nodiscard]] std::vector<std::string_view> views(const Tables<flatbuffers::String>* texts);

// The result views the arguments.
[[nodiscard]] Recipe decode(const fb::Recipe& stored, std::string_view name,
                            const Repository& repository);

}  // namespace weft::recipe

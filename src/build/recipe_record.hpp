// What a prefix remembers of the recipe that built it, so that an edit can be noticed.
//
// The node's own package_hash cannot tell: `install --overwrite` builds an edited recipe under the
// hash that the install had.
#pragma once

#include <cstdint>
#include <filesystem>

#include "spec/node.hpp"

namespace weft::recipe {
class Index;
}

namespace weft::build {

constexpr const char* recipe_record_file = "recipe.json";

enum class RecipeChange : std::uint8_t {
    none,   // or there is no telling
    build,  // its code or sources, which building the same node again takes in
    graph,  // its variants, dependencies or patches, which only a new solve does
};

void write_recipe_record(const std::filesystem::path& folder, const spec::Node& node,
                         const recipe::Index& recipes);

// Since the record in `folder` was written.
[[nodiscard]] RecipeChange recipe_change(const std::filesystem::path& folder,
                                         const spec::Node& node, const recipe::Index& recipes);

}  // namespace weft::build

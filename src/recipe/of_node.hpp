// What only its recipe knows about a node that was solved earlier.
#pragma once

#include "recipe/catalog.hpp"

namespace weft::recipe {

// Null if it is gone or broken: an install outlives its recipe.
const Recipe* recipe_of_node(const Catalog& catalog, const spec::Node& node);

// Whether `wanted` is a virtual, such as `mpi@3:`, that the node provides.
bool node_provides(const Catalog& catalog, const spec::Node& node, const spec::Spec& wanted);

}  // namespace weft::recipe

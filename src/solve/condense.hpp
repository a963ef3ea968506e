// Merges like causes into the few lines that a person should read.
#pragma once

#include "recipe/catalog.hpp"
#include "solve/cause.hpp"

namespace weft::solve {

struct Line {
    std::string text;
    Origin origin;  // of the first cause in it
    std::vector<std::string> rejected;
};

// The request becomes one line; causes that differ only by version become one with ranges; and
// packages of which the same is said share a line.
std::vector<Line> condense(std::vector<Cause> causes, const recipe::Catalog& catalog);

}  // namespace weft::solve

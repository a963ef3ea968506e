// Where only a copy that exists will do, what is wrong with each of them.
#pragma once

#include "solve/site.hpp"

namespace weft::solve {

// Fills in Cause::rejected, from what the other causes ask of the package.
void note_rejections(std::vector<Cause>& causes, Site& site);

}  // namespace weft::solve

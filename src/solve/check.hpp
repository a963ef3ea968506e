// A second opinion on an answer, which shares no logic with the encoder: it reads each directive
// against the finished nodes. It says whether an answer is valid, not whether it is the best.
#pragma once

#include <string>
#include <vector>

#include "solve/site.hpp"

namespace weft::solve {

// One line for each rule that `roots`, one for each root of the request, break.
std::vector<std::string> check(Site& site, const std::vector<spec::NodePtr>& roots);

}  // namespace weft::solve

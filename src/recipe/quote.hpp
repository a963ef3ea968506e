// A recipe's own words, to go with an error in it.
#pragma once

#include <string>

#include "base/error.hpp"

namespace weft::recipe {

// "\n    12 | the line's text", or nothing if there is no such line.
[[nodiscard]] std::string quoted_line(const Origin& where);

}  // namespace weft::recipe

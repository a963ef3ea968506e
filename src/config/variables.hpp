// `$variables` in paths: Spack's own, in any case, and then the environment's.
#pragma once

#include <string>
#include <string_view>

#include "config/scopes.hpp"

namespace weft::config {

struct Expansion {
    std::string text;
    std::string unset;  // if not empty, the variable that has no value, as it was written
};

// Expands $name, ${name} and a leading ~ or ~user. What a variable holds is not expanded again.
Expansion expand_variables(std::string_view text, const Home& home);

}  // namespace weft::config

// Any section by its name, for the commands that show and change settings.
#pragma once

#include <string>

#include "config/scopes.hpp"
#include "config/value.hpp"

namespace weft::config {

// Reads it as the commands that use it would, for their errors and warnings.
void check_section(const Scopes& scopes, const std::string& section);

// What lies below all scopes.
[[nodiscard]] Value defaults_of(const Scopes& scopes, const std::string& section);

}  // namespace weft::config

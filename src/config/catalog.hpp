// Which sections there are, and what one scope says in one of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/scopes.hpp"
#include "config/value.hpp"

namespace weft::config {

// All that Spack has, in the order of the alphabet.
[[nodiscard]] const std::vector<std::string_view>& section_names();

// Refuses a key of `sections` that names none.
void refuse_unknown_sections(const Value& sections);

// As it is written there; null if the scope has no such section.
[[nodiscard]] Value part_of(const Scope& scope, const std::string& section);

}  // namespace weft::config

// Projections: format strings that name a folder. Each part is formatted by itself, so that no
// value can add a folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::spec {

// With `_` for what Spack keeps out of paths: a git ref may hold `/` and `=`.
std::string as_file_name(std::string name);

// Split at each slash that is outside a field.
std::vector<std::string> folders_of(std::string_view projection);

}  // namespace weft::spec

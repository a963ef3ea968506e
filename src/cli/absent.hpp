// What Spack's users type and weft lacks, each with the nearest way to the same end.
#pragma once

#include <string_view>

namespace weft::cli {

// For a command such as "weft env loads", or a global option such as "weft -k". Empty if Spack
// lacks it too.
std::string_view nearest_way(std::string_view typed);

}  // namespace weft::cli

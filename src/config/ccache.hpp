// config:ccache
#pragma once

#include <filesystem>

#include "config/scopes.hpp"

namespace weft::config {

// The ccache that builds compile through, or an empty path if they do not. Throws an Error if one
// is asked for and PATH has none.
std::filesystem::path find_ccache(const Scopes& scopes);

}  // namespace weft::config

// `packages:*:permissions`, for whatever writes a package's files.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "config/scopes.hpp"
#include "store/access.hpp"

namespace weft::cli {

// packages.yaml is read when a writer first asks, so queries do not pay for it.
std::function<std::optional<store::Access>(std::string_view)> access_from(
    const config::Scopes& scopes, bool allow_sgid);

}  // namespace weft::cli

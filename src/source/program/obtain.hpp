// Puts one checked file into a cache or a mirror, once however many ask for it at the same time.
#pragma once

#include <filesystem>

#include "source/program/search.hpp"

namespace weft::source {

// `path`, below `folder`, appears whole or not at all. A damaged file there is replaced.
[[nodiscard]] Outcome obtain(const std::filesystem::path& folder, const std::filesystem::path& path,
                             const Source& source, const Job& job, const Report& report);

}  // namespace weft::source

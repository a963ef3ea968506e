// The endings by which archives and compressed files are known.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft::source {

[[nodiscard]] bool is_compression(std::string_view extension);  // "gz"

// "tar.gz" of app-1.0.tar.gz. Empty if the name has none that is known.
[[nodiscard]] std::string known_extension(const std::filesystem::path& name);

}  // namespace weft::source

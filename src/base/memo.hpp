// A small cache file that starts with its own checksum, so that damage is only a miss.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

// Nothing if it is missing, closed to this user or damaged, or was written for another `edition`.
[[nodiscard]] std::optional<std::string> read_memo(const std::filesystem::path& file,
                                                   std::string_view edition = {});
// Never fails, since a cache that cannot be written only costs time.
void write_memo(const std::filesystem::path& file, std::string_view text,
                std::string_view edition = {});

}  // namespace weft

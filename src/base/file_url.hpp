// Folders written as URLs, in which `%` starts an escape.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

// Whether `text` is the URL of something on another host.
[[nodiscard]] bool is_remote(std::string_view text);

// The file that a plain path or a `file:` URL names; empty for any other URL.
[[nodiscard]] std::optional<std::filesystem::path> local_path(std::string_view address);

// For a setting that takes only paths: `text` itself, unless it is a `file:/` URL.
[[nodiscard]] std::string path_in(std::string_view text);

[[nodiscard]] std::string file_url(const std::filesystem::path& absolute);

}  // namespace weft

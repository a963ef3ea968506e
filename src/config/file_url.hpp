// Folders written as URLs, in which `%` starts an escape.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft::config {

// Whether `text` is the URL of something on another host.
[[nodiscard]] bool is_remote(std::string_view text);

// The path that a `file:` URL names. Any other text is a path already.
[[nodiscard]] std::string path_in(std::string_view text);

[[nodiscard]] std::string file_url(const std::filesystem::path& absolute);

}  // namespace weft::config

// The parts of a URL, as libcurl reads them: what is checked must be what is then contacted.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace weft::source {

// All empty if the text is no URL.
struct Url {
    std::string scheme;
    std::string host;  // in lower case
    std::string port;
    std::string path;

    [[nodiscard]] static Url parse(const std::string& text);
};

// The file that a plain path or a file: URL names; empty for any other URL.
[[nodiscard]] std::optional<std::filesystem::path> local_path(const std::string& address);

// The last part of its path.
[[nodiscard]] std::string file_name(std::string_view address);

// Fit to be shown: without a user name or password.
[[nodiscard]] std::string without_credentials(std::string address);

[[nodiscard]] std::string join_url(std::string_view base, std::string_view path);

}  // namespace weft::source

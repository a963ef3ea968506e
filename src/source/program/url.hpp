// The parts of a URL, as libcurl reads them: what is checked must be what is then contacted.
#pragma once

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
    [[nodiscard]] bool has_server_of(const Url& other) const {
        return host == other.host && port == other.port;
    }
};

// Where `reference`, found in what `base` answered, leads. Empty if it is no URL.
[[nodiscard]] std::string resolve_url(const std::string& base, const std::string& reference);

// As a value in a query.
[[nodiscard]] std::string url_escaped(const std::string& text);

// The last part of its path.
[[nodiscard]] std::string file_name(std::string_view address);

[[nodiscard]] std::string join_url(std::string_view base, std::string_view path);

}  // namespace weft::source

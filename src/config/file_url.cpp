#include "config/file_url.hpp"

#include <charconv>

#include "base/text.hpp"

namespace weft::config {

bool is_remote(std::string_view text) {
    return text.find("://") != std::string_view::npos && !text.starts_with("file:");
}

std::string path_in(std::string_view text) {
    if (!text.starts_with("file:/")) return std::string(text);
    for (const std::string_view start : {"file:", "//"}) {
        if (text.starts_with(start)) text.remove_prefix(start.size());
    }
    if (text.starts_with("localhost/")) text.remove_prefix(text.find('/'));
    std::string path;
    while (!text.empty()) {
        unsigned char byte = 0;
        const bool escape =
            text.size() >= 3 && text[0] == '%' &&
            std::from_chars(&text[1], text.data() + 3, byte, 16).ptr == text.data() + 3;
        path += escape ? static_cast<char>(byte) : text[0];
        text.remove_prefix(escape ? 3 : 1);
    }
    return path;
}

std::string file_url(const std::filesystem::path& absolute) {
    return "file://" + replace_all(absolute.native(), "%", "%25");  // as in app%cce
}

}  // namespace weft::config

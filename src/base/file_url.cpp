#include "base/file_url.hpp"

#include "base/number.hpp"
#include "base/text.hpp"

namespace weft {

bool is_remote(std::string_view text) {
    return text.find("://") != std::string_view::npos && !text.starts_with("file:");
}

std::optional<std::filesystem::path> local_path(std::string_view address) {
    if (is_remote(address)) return {};
    if (!address.starts_with("file:")) return address;
    address.remove_prefix(address.find(':') + 1);
    if (address.starts_with("//")) address.remove_prefix(2);
    if (address.starts_with("localhost/")) address.remove_prefix(address.find('/'));
    std::string path;
    while (!address.empty()) {
        const auto byte = address.size() >= 3 && address[0] == '%'
                              ? parse_number<unsigned char>(address.substr(1, 2), 16)
                              : std::nullopt;
        path += byte ? static_cast<char>(*byte) : address[0];
        address.remove_prefix(byte ? 3 : 1);
    }
    return path;
}

std::string path_in(std::string_view text) {
    return text.starts_with("file:/") ? local_path(text).value_or(text).string()
                                      : std::string(text);
}

std::string file_url(const std::filesystem::path& absolute) {
    return "file://" + replace_all(absolute.native(), "%", "%25");  // as in app%cce
}

}  // namespace weft

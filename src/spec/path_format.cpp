#include "spec/path_format.hpp"

#include <algorithm>
#include <cctype>

namespace weft::spec {

std::string as_file_name(std::string name) {
    const auto is_awkward = [](unsigned char c) {
        return std::isalnum(c) == 0 && c != '.' && c != '-' && c != '+';
    };
    std::ranges::replace_if(name, is_awkward, '_');
    return name;
}

std::vector<std::string> folders_of(std::string_view projection) {
    std::vector<std::string> parts(1);
    bool in_field = false;
    for (const char c : projection) {
        if (c == '{' || c == '}') in_field = c == '{';
        if (c == '/' && !in_field) {
            parts.emplace_back();
        } else {
            parts.back() += c;
        }
    }
    return parts;
}

}  // namespace weft::spec

#include "spec/lexical.hpp"

#include <algorithm>

namespace weft::spec::lexical {

std::string quote(std::string_view value) {
    if (!value.empty() && consists_of(value, path | comma)) return std::string(value);
    // A last backslash would escape the closing quote.
    if (value.ends_with('\\') && consists_of(value, bare_value)) return std::string(value);

    const char mark = value.find('\'') == std::string_view::npos ? '\'' : '"';
    std::string out(1, mark);
    for (const char c : value) {
        if (c == mark) out += '\\';
        out += c;
    }
    return out + mark;
}

bool is_flag_kind(std::string_view name) {
    return std::ranges::find(flag_kinds, name) != flag_kinds.end();
}

}  // namespace weft::spec::lexical

#include "base/showing.hpp"

#include <fmt/core.h>

namespace weft {
namespace {

// How much of `rest`, which follows `scheme`'s "://", is credentials and their `@`.
std::size_t credentials_size(std::string_view scheme, std::string_view rest) {
    rest = rest.substr(0, rest.find_first_of("/ \t\n"));
    const std::string_view credentials = rest.substr(0, rest.rfind('@') + 1);
    // Elsewhere a lone name is often a token, but ssh://git@host is not one.
    const bool is_login =
        scheme.ends_with("ssh") && credentials.find(':') == std::string_view::npos;
    return is_login ? 0 : credentials.size();
}

bool starts_with_colour(std::string_view text) {
    const auto end = text.find_first_not_of("0123456789;", 2);
    return text.starts_with("\033[") && end != std::string_view::npos && text[end] == 'm';
}

}  // namespace

std::string fit_to_show(std::string_view message) {
    constexpr std::string_view mark = "://";
    std::string shown;
    for (std::size_t at = 0; at < message.size(); ++at) {
        const auto code = static_cast<unsigned char>(message[at]);
        const bool is_control = (code < ' ' && code != '\n' && code != '\t') || code == 0x7f;
        if (is_control && !starts_with_colour(message.substr(at))) {
            shown += fmt::format("\\x{:02x}", code);
            continue;
        }
        shown += message[at];
        if (!shown.ends_with(mark)) continue;
        at += credentials_size(std::string_view(shown).substr(0, shown.size() - mark.size()),
                               message.substr(at + 1));
    }
    return shown;
}

}  // namespace weft

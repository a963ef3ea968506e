// The characters of the spec language, and its quoting. Private to this folder.
//
// Classes are bits in one table, so the parser's inner loops are a load and a test whatever the
// locale.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace weft::spec::lexical {

constexpr auto npos = std::string_view::npos;

using Class = std::uint16_t;
constexpr Class digit = 1, letter = 2, underscore = 4, dash = 8, dot = 16, slash = 32, comma = 64,
                symbol = 128, space = 256;
constexpr Class word = digit | letter | underscore;
constexpr Class identifier = word | dash;            // of a package
constexpr Class dotted = identifier | dot;           // a variant's name, a version
constexpr Class path = dotted | slash;               // a git ref
constexpr Class bare_value = path | comma | symbol;  // may follow `=` without quotes

inline constexpr auto classes = [] {
    std::array<Class, 256> table{};
    const auto mark = [&](std::string_view characters, Class bit) {
        for (const char c : characters) table[static_cast<unsigned char>(c)] = bit;
    };
    mark("0123456789", digit);
    mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", letter);
    mark("_", underscore);
    mark("-", dash);
    mark(".", dot);
    mark("/", slash);
    mark(",", comma);
    mark("+*:=%^~\\", symbol);
    mark(" \t\n\r\f\v", space);
    return table;
}();

constexpr bool is(char c, Class wanted) {
    return (classes[static_cast<unsigned char>(c)] & wanted) != 0;
}

// Where the run of `wanted` characters that starts at `from` ends.
constexpr std::size_t skip(std::string_view text, std::size_t from, Class wanted) {
    while (from < text.size() && is(text[from], wanted)) ++from;
    return from;
}

constexpr bool consists_of(std::string_view text, Class wanted) {
    return skip(text, 0, wanted) == text.size();
}

// No value may hold one: a terminal would obey it, and a NUL would cut an argument short.
constexpr bool is_control(char c) {
    return (static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n') || c == '\x7f';
}

// Of a package or a virtual.
constexpr bool is_name(std::string_view text) {
    return !text.empty() && is(text[0], word) && consists_of(text, identifier);
}

constexpr bool is_commit(std::string_view text) {
    return text.size() == 40 && text.find_first_not_of("0123456789abcdefABCDEF") == npos;
}

constexpr bool is_git_version(std::string_view text) {
    return text.starts_with("git.") || is_commit(text) || text.find('=', 1) != npos;
}

// Calls `visit` with each piece of `text`, empty ones too, without allocating.
template <typename Visit>
constexpr void each_piece(std::string_view text, char separator, Visit visit) {
    for (std::size_t end = 0; (end = text.find(separator)) != npos;) {
        visit(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    visit(text);
}

// `value` as it must be written after `=` to be read back.
std::string quote(std::string_view value);

// In alphabetical order.
constexpr std::array<std::string_view, 6> flag_kinds{"cflags", "cppflags", "cxxflags",
                                                     "fflags", "ldflags",  "ldlibs"};
bool is_flag_kind(std::string_view name);

}  // namespace weft::spec::lexical

// The spec language's tokens, read on demand as views into the text. Private to this folder.
//
// What a character means depends on where it stands (`-` may start a variant or continue a name),
// so the parser asks for what it can accept and there is no list of tokens to allocate.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "spec/lexical.hpp"

namespace weft::spec {

// `name=value`, with `:=` for exact and `==` for propagated.
struct Setting {
    std::string_view name;
    std::string value;  // without quotes
    bool exact = false;
    bool propagate = false;
};

class Scanner {
public:
    explicit Scanner(std::string_view text);

    [[nodiscard]] std::size_t position() const { return at_; }
    [[nodiscard]] char peek() const { return at(at_); }
    // Skips white space, and says whether anything is left.
    bool more() {
        at_ = lexical::skip(text_, at_, lexical::space);
        return at_ < text_.size();
    }
    bool accept(char c) {
        if (peek() != c) return false;
        ++at_;
        return true;
    }

    // Each of these takes nothing, and returns nothing, unless its token is next.
    std::string_view run(lexical::Class characters);  // it starts with a letter, digit or `_`
    std::string_view package_name();                  // "builtin.zlib", but not the `a` of `a=b`
    std::string_view assigned_virtuals();             // the "c,cxx" of `c,cxx=gcc`
    std::string_view versions();                      // what follows `@`
    std::optional<Setting> setting();

    // Throws an Error that shows the text with a caret under `where`.
    [[noreturn]] void fail(std::size_t where, const std::string& message,
                           std::string hint = {}) const;

private:
    [[nodiscard]] char at(std::size_t i) const { return i < text_.size() ? text_[i] : '\0'; }
    [[nodiscard]] std::size_t end_of(std::size_t from, lexical::Class characters) const;
    [[nodiscard]] std::size_t end_of_list(std::size_t from, char separator) const;
    [[nodiscard]] std::size_t end_of_key() const;
    [[nodiscard]] std::size_t end_of_version(std::size_t from) const;
    [[nodiscard]] std::size_t end_of_range(std::size_t from) const;
    std::string_view take(std::size_t end);
    std::string quoted_value();

    std::string_view text_;
    std::size_t at_ = 0;
};

}  // namespace weft::spec

#include "spec/scanner.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "spec/spec.hpp"

namespace weft::spec {

using namespace lexical;

Scanner::Scanner(std::string_view text) : text_(text) {
    if (text.size() > max_spec_length) {
        throw Error("a spec has at most " + std::to_string(max_spec_length) +
                    " characters, and this one has " + std::to_string(text.size()));
    }
}

std::string_view Scanner::take(std::size_t end) {
    const auto token = text_.substr(at_, end - at_);
    at_ = end;
    return token;
}

std::size_t Scanner::end_of(std::size_t from, Class characters) const {
    return is(at(from), word) ? skip(text_, from, characters) : from;
}

std::size_t Scanner::end_of_list(std::size_t from, char separator) const {
    auto end = end_of(from, identifier);
    while (end > from && at(end) == separator && is(at(end + 1), word)) {
        end = end_of(end + 1, identifier);
    }
    return end;
}

// The end of the name that is next, if `=` or `:=` follows it. Otherwise where it starts.
std::size_t Scanner::end_of_key() const {
    const auto end = end_of(at_, dotted);
    return at(end) == '=' || (at(end) == ':' && at(end + 1) == '=') ? end : at_;
}

std::string_view Scanner::run(Class characters) {
    return take(end_of(at_, characters));
}

std::string_view Scanner::package_name() {
    if (const auto file = text_.substr(at_, skip(text_, at_, path) - at_);
        (file.ends_with(".json") || file.ends_with(".yaml")) &&
        file.find('/') != std::string_view::npos) {
        fail(at_, "a spec is expected here, not the name of a file");
    }
    return end_of_key() > at_ ? std::string_view() : take(end_of_list(at_, '.'));
}

std::string_view Scanner::assigned_virtuals() {
    const auto end = end_of_list(at_, ',');
    if (end == at_ || at(end) != '=' || !is(at(end + 1), word)) return {};
    const auto names = take(end);
    ++at_;
    return names;
}

// A version ends on a letter or digit, so that the `-` of `@1.2- debug` is not part of it.
std::size_t Scanner::end_of_version(std::size_t from) const {
    const auto start = at(from) == '=' ? from + 1 : from;
    const auto rest = text_.substr(std::min(start, text_.size()));
    if (rest.starts_with("git.") || is_commit(rest.substr(0, skip(rest, 0, dotted)))) {
        const auto end = end_of(start, rest.starts_with("git.") ? path : dotted);
        return at(end) == '=' && is(at(end + 1), word) ? end_of(end + 1, dotted) : end;
    }
    auto end = end_of(start, dotted);
    if (end == start) return from;
    while (!is(text_[end - 1], word)) --end;
    return end;
}

std::size_t Scanner::end_of_range(std::size_t from) const {
    const auto colon = end_of_version(from);
    if (at(colon) != ':') return colon;
    const auto end = end_of_version(colon + 1);
    const bool is_key = at(skip(text_, end, space)) == '=';  // `@1.2:cxxstd=17`
    return is_key ? colon + 1 : end;
}

std::string_view Scanner::versions() {
    more();
    auto end = end_of_range(at_);
    while (end > at_) {
        const auto separator = skip(text_, end, space);
        if (at(separator) != ',') break;
        const auto start = skip(text_, separator + 1, space);
        end = end_of_range(start);
        if (end == start) fail(start, "a version must follow ','");
    }
    return take(end);
}

std::optional<Setting> Scanner::setting() {
    const auto name = take(end_of_key());
    if (name.empty()) return std::nullopt;
    Setting setting{name};
    setting.exact = accept(':');
    accept('=');
    setting.propagate = accept('=');
    if (peek() == '\'' || peek() == '"') {
        setting.value = quoted_value();
    } else {
        setting.value = take(skip(text_, at_, bare_value));
        if (setting.value.empty()) fail(at_, "'" + std::string(name) + "' needs a value");
    }
    return setting;
}

// A backslash is an ordinary character, except before a quote that is not the last.
std::string Scanner::quoted_value() {
    const auto open = at_++;
    const char mark = text_[open];
    std::string value;
    while (true) {
        const auto close = text_.find(mark, at_);
        if (close == std::string_view::npos) fail(open, "this quote is never closed");
        value += take(close);
        ++at_;
        if (text_[close - 1] != '\\' || text_.find(mark, at_) == std::string_view::npos) break;
        value.back() = mark;
    }
    if (std::ranges::any_of(value, is_control)) fail(open, "this holds a control character");
    return value;
}

void Scanner::fail(std::size_t where, const std::string& message, std::string hint) const {
    constexpr std::size_t context = 60;
    const auto from = where > context ? where - context : 0;
    std::string before = from > 0 ? "..." : "";
    before += text_.substr(from, where - from);
    auto line = before + std::string(text_.substr(where, context));
    if (where + context < text_.size()) line += "...";
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' '; }, ' ');

    const auto starts_character = [](unsigned char c) { return (c & 0xc0) != 0x80; };
    const auto column = static_cast<std::size_t>(std::ranges::count_if(before, starts_character));
    throw Error(message + "\n  " + line + "\n  " + std::string(column, ' ') + '^', std::move(hint));
}

}  // namespace weft::spec

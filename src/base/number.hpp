// Whole numbers in text.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace weft {

// Empty unless all of `text` is a number that a T can hold.
template <class T>
[[nodiscard]] std::optional<T> parse_number(std::string_view text, int base = 10) {
    T number{};
    const char* end = text.data() + text.size();
    const auto [stop, fault] = std::from_chars(text.data(), end, number, base);
    if (fault != std::errc() || stop != end) return {};
    return number;
}

}  // namespace weft

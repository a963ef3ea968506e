// Cutting and joining text. Pieces are views into the argument, which must outlive them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weft {

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string to_lower(std::string_view text);  // ASCII

// Keeps empty pieces, as Python's str.split(separator) does, but "" has no pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);  // LF or CRLF
[[nodiscard]] std::optional<std::pair<std::string_view, std::string_view>> split_once(
    std::string_view text, char separator);

template <class Range>
[[nodiscard]] std::string join(const Range& pieces, std::string_view separator) {
    std::string text;
    std::string_view between;
    for (const auto& piece : pieces) {
        text += std::exchange(between, separator);
        text += piece;
    }
    return text;
}

[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from,
                                      std::string_view to);

// One word for a POSIX shell, quoted only if it has to be.
[[nodiscard]] std::string shell_quote(std::string_view word);

// A URL that is fit to be shown: without a user name or password.
[[nodiscard]] std::string without_credentials(std::string address);

// "1 package", "2 packages".
[[nodiscard]] std::string plural(std::size_t count, std::string_view noun);

// The names that `typo` most likely meant, best first; none if nothing is close.
[[nodiscard]] std::vector<std::string> nearest(std::string_view typo,
                                               const std::vector<std::string_view>& names,
                                               std::size_t limit = 3);

// "did you mean a or b?", or "" if nothing is close: a hint for an Error.
[[nodiscard]] std::string did_you_mean(std::string_view typo,
                                       const std::vector<std::string_view>& names);

}  // namespace weft

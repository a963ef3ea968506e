#include "base/text.hpp"

#include <algorithm>
#include <numeric>

namespace weft {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";
constexpr auto npos = std::string_view::npos;

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> old(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::optional<std::pair<std::string_view, std::string_view>> split_once(std::string_view text,
                                                                        char separator) {
    const auto at = text.find(separator);
    if (at == npos) return {};
    return std::pair{text.substr(0, at), text.substr(at + 1)};
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    if (text.empty()) return pieces;
    while (const auto parts = split_once(text, separator)) {
        pieces.push_back(parts->first);
        text = parts->second;
    }
    pieces.push_back(text);
    return pieces;
}

std::vector<std::string_view> split_words(std::string_view text) {
    std::vector<std::string_view> words;
    for (auto start = text.find_first_not_of(blanks); start != npos;) {
        const auto end = text.find_first_of(blanks, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(blanks, end);
    }
    return words;
}

std::vector<std::string_view> split_lines(std::string_view text) {
    auto lines = split(text, '\n');
    if (text.ends_with('\n')) lines.pop_back();
    for (auto& line : lines) {
        if (line.ends_with('\r')) line.remove_suffix(1);
    }
    return lines;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != npos && !from.empty(); at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string shell_quote(std::string_view word) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./";
    if (!word.empty() && word.find_first_not_of(plain) == npos) return std::string(word);
    return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string without_credentials(std::string address) {
    const auto mark = address.find("://");
    if (mark == std::string::npos) return address;
    const auto start = mark + 3;
    const auto at = address.rfind('@', address.find('/', start));
    if (at != std::string::npos && at >= start) address.erase(start, at + 1 - start);
    return address;
}

std::string plural(std::size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::vector<std::string> nearest(std::string_view typo, const std::vector<std::string_view>& names,
                                 std::size_t limit) {
    const std::string wanted = to_lower(typo);
    const std::size_t tolerance = std::clamp<std::size_t>((wanted.size() + 1) / 3, 1, 3);
    std::vector<std::pair<std::size_t, std::string_view>> close;
    for (const auto name : names) {
        if (name.size() + tolerance < wanted.size() || wanted.size() + tolerance < name.size()) {
            continue;
        }
        const std::size_t distance = edit_distance(wanted, to_lower(name));
        if (distance <= tolerance) close.emplace_back(distance, name);
    }
    std::sort(close.begin(), close.end());
    close.erase(std::unique(close.begin(), close.end()), close.end());

    std::vector<std::string> best;
    for (const auto& [distance, name] : close) {
        if (best.size() == limit || distance > close.front().first) break;
        best.emplace_back(name);
    }
    return best;
}

std::string did_you_mean(std::string_view typo, const std::vector<std::string_view>& names) {
    const auto best = nearest(typo, names);
    return best.empty() ? "" : "did you mean " + join(best, " or ") + "?";
}

}  // namespace weft

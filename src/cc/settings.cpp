#include "cc/settings.hpp"

#include <algorithm>

namespace weft::cc {
namespace {

constexpr auto npos = std::string_view::npos;

bool matches_parts(const Words& parts, std::string_view text) {
    if (parts.size() == 1) return text == parts.front();
    if (!text.starts_with(parts.front())) return false;
    text.remove_prefix(parts.front().size());
    for (std::size_t i = 1; i + 1 < parts.size(); ++i) {
        const auto at = text.find(parts[i]);
        if (at == npos) return false;
        text.remove_prefix(at + parts[i].size());
    }
    return text.ends_with(parts.back());
}

}  // namespace

Words pieces(std::string_view text, std::string_view separators) {
    Words words;
    for (auto start = text.find_first_not_of(separators); start != npos;) {
        const auto end = text.find_first_of(separators, start);
        words.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

Pattern::Pattern(std::string_view text) {
    if (text.empty()) return;
    alternatives_.emplace_back(1);
    bool quoted = false;
    for (const char c : text) {
        if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && c == '|') {
            alternatives_.emplace_back(1);
        } else if (!quoted && c == '*') {
            alternatives_.back().emplace_back();
        } else {
            alternatives_.back().back() += c;
        }
    }
}

bool Pattern::matches(std::string_view text) const {
    return std::any_of(alternatives_.begin(), alternatives_.end(),
                       [&](const Words& parts) { return matches_parts(parts, text); });
}

}  // namespace weft::cc

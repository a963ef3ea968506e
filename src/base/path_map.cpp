#include "base/path_map.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace weft {
namespace {

bool is_in_a_name(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '-' || c == '_' ||
           c == '+';
}

// A word before it is an option, as in -L/opt/a, unless a slash leads that word.
bool is_whole(std::string_view text, std::size_t at, std::size_t size) {
    if (at + size < text.size() && is_in_a_name(text[at + size])) return false;
    std::size_t word = at;
    while (word > 0 && is_in_a_name(text[word - 1])) --word;
    return word == at || word == 0 || text[word - 1] != '/';
}

// Such a path is part of no other. It is known even where strings touch, as Fortran's and Rust's
// do.
bool ends_in_hash(std::string_view path) {
    constexpr std::size_t hash_size = 32;
    return path.size() > hash_size &&
           path.find_first_not_of("abcdefghijklmnopqrstuvwxyz234567", path.size() - hash_size) ==
               std::string_view::npos;
}

}  // namespace

void PathMap::add(const std::string& from, std::string to) {
    if (from.empty()) return;
    if (places_.empty()) common_ = from;
    common_.erase(std::ranges::mismatch(common_, from).in1, common_.end());
    lengths_.insert(from.size());
    moves_ |= from != to;
    places_.insert_or_assign(from, std::move(to));
}

std::optional<PathMap::Match> PathMap::find(std::string_view text, std::size_t start) const {
    for (std::size_t at = start; !places_.empty() && at < text.size(); ++at) {
        const void* hit =
            ::memmem(text.data() + at, text.size() - at, common_.data(), common_.size());
        if (hit == nullptr) break;
        at = static_cast<const char*>(hit) - text.data();

        const std::string_view shortest = text.substr(at, *lengths_.rbegin());
        const auto first = places_.lower_bound(shortest);
        if (first == places_.end() || !first->first.starts_with(shortest)) continue;
        for (const std::size_t length : lengths_) {
            const auto place = places_.find(text.substr(at, length));
            if (place == places_.end()) continue;
            const auto& [from, to] = *place;
            if (ends_in_hash(from) || is_whole(text, at, from.size())) return Match{at, from, to};
        }
    }
    return std::nullopt;
}

std::string PathMap::apply(std::string_view text) const {
    std::string result;
    std::size_t done = 0;
    while (const auto match = find(text, done)) {
        result.append(text.substr(done, match->at - done)).append(match->to);
        done = match->at + match->from.size();
    }
    return result.append(text.substr(done));
}

}  // namespace weft

// From some folders to others, wherever their paths turn up in text or in a program.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace weft {

class PathMap {
public:
    struct Match {
        std::size_t at;
        std::string_view from;
        std::string_view to;
    };

    // A folder that maps to itself shields what is in it from a folder above.
    void add(const std::string& from, std::string to);
    [[nodiscard]] bool moves_nothing() const { return !moves_; }

    // The first folder from `start` on, and the deepest of those there. A path counts only where it
    // is whole: /opt/a is neither in /opt/a2 nor in /mnt/opt/a.
    [[nodiscard]] std::optional<Match> find(std::string_view text, std::size_t start = 0) const;
    [[nodiscard]] std::string apply(std::string_view text) const;

private:
    std::map<std::string, std::string, std::less<>> places_;
    std::string common_;                             // what all the keys start with
    std::set<std::size_t, std::greater<>> lengths_;  // of the keys
    bool moves_ = false;
};

}  // namespace weft

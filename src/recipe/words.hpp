// Reads what a worker wrote: words joined by NUL, where a list is its length and then its items.
// JSON would cost a sixth of the time that a first index takes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "spec/spec.hpp"

namespace weft::recipe {

// Each call takes the next word or words, and throws an Error if they do not fit.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    std::string_view text();
    std::uint32_t number();
    bool flag() { return !text().empty(); }
    std::vector<std::string_view> texts();
    spec::DepTypes dependency_types();

private:
    std::string_view rest_;
    bool ended_ = false;
};

}  // namespace weft::recipe

// What the targets share. A finding is a sanitizer's report, a broken law, a run that takes too
// long or too much, or any exception but a parser's own refusal.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>

#include "base/error.hpp"

namespace weft::fuzz {

inline void require(bool holds, const char* law) {
    if (holds) return;
    std::fprintf(stderr, "broken law: %s\n", law);
    std::abort();
}

// What `parse` gives, or nothing if it refuses the input.
template <class Parse>
auto accepted(const Parse& parse) -> std::optional<decltype(parse())> {
    try {
        return parse();
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace weft::fuzz

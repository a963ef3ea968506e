// For the brute force: which of a world's constraints hold, told by the causes that name them.
//
// One that is not kept binds nothing, yet what it allows stays allowed: a dependency may still be
// an edge, and a value that it names may still count as asked for.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "solve/cause.hpp"

namespace weft::solve {

struct Kept {
    std::optional<std::vector<Cause>> causes;  // unset, every constraint holds

    [[nodiscard]] bool any(Cause::Kind kind, const auto& is_it) const {
        return !causes || std::ranges::any_of(*causes, [&](const Cause& cause) {
            return cause.kind == kind && is_it(cause);
        });
    }

    [[nodiscard]] bool says(Cause::Kind kind, std::string_view package,
                            std::string_view verb = {}) const {
        return any(kind, [&](const Cause& cause) {
            return cause.subject.name == package && cause.verb.starts_with(verb);
        });
    }

    // Each directive has a line of its own.
    [[nodiscard]] bool cites(Cause::Kind kind, std::string_view package, std::size_t line,
                             std::string_view verb = {}) const {
        return any(kind, [&](const Cause& cause) {
            return !cause.configured && cause.origin.file == package &&
                   std::cmp_equal(cause.origin.line, line) && cause.verb.starts_with(verb);
        });
    }
};

}  // namespace weft::solve

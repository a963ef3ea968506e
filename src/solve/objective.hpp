// What makes one answer better than another: Spack's criteria, in Spack's order.
//
// Most criteria are counted twice. Their sum over the nodes to build outranks the number of builds,
// so that whatever is built follows the defaults; their sum over reused nodes ranks below it, so
// that reuse wins over defaults. Each such sum is a level, and lower levels only break ties.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "solve/formula.hpp"

namespace weft::solve {

enum class Cost : std::uint8_t {
    requirement,
    builds,
    duplicates,
    build_sets,
    // Counted for built and for reused nodes.
    deprecated,
    root_version,
    root_variants,
    root_defaults,
    compilers,
    foreign_compilers,
    variants,
    providers,
    mixed_compilers,
    os,
    version,
    defaults,
    target_mismatches,
    targets,
    runtime_providers,
    // Counted once.
    runtime_version,
    runtime_targets,
    edge_compilers,
    edge_versions,
    // weft's own, so that an answer does not depend on the path of the search.
    tie_break,
    // weft's own too, and second only to `requirement`. See at_hand.hpp.
    not_at_hand,
};

std::string_view name_of(Cost cost);

constexpr bool is_counted_twice(Cost cost) {
    return cost >= Cost::deprecated && cost <= Cost::runtime_providers;
}

constexpr std::size_t level_of(Cost cost, bool built = false) {
    constexpr auto first = static_cast<std::size_t>(Cost::deprecated);
    constexpr auto block = static_cast<std::size_t>(Cost::runtime_providers) - first + 1;
    const auto index = static_cast<std::size_t>(cost);
    if (cost == Cost::requirement) return 0;
    if (cost == Cost::not_at_hand) return 1;
    return 1 + (built && is_counted_twice(cost) ? 1 + index - first : block + index);
}

constexpr std::size_t level_count = level_of(Cost::tie_break) + 1;

// Under `condition`, costs `weight` for each rung that holds. A rung implies those before it.
struct Term {
    static constexpr std::array once{yes};

    Lit condition;
    long weight = 1;
    std::span<const Lit> rungs = once;

    [[nodiscard]] long value(const Assignment& model) const;
};

using Objective = std::array<std::vector<Term>, level_count>;
using Costs = std::array<long, level_count>;

}  // namespace weft::solve

#include "solve/objective.hpp"

#include <algorithm>

namespace weft::solve {

std::string_view name_of(Cost cost) {
    // Scripts read these from `spack solve`, so they are Spack's.
    constexpr auto names = std::to_array<std::string_view>({
        "requirement weight",
        "number of packages to build (vs. reuse)",
        "number of nodes from the same package",
        "build unification sets",
        "deprecated versions used",
        "version badness (roots)",
        "variant penalty (roots)",
        "default values of variants not being used (roots)",
        "preferred compilers",
        "compiler penalty from reuse",
        "variant penalty (non-roots)",
        "preferred providers (excluded compilers and language runtimes)",
        "number of compilers used on the same node",
        "non-preferred OS's",
        "version badness (non roots)",
        "default values of variants not being used (non-roots)",
        "target mismatches",
        "non-preferred targets",
        "preferred providers (language runtimes)",
        "version badness (runtimes)",
        "non-preferred targets (runtimes)",
        "providers on edges",
        "version badness on edges",
        "tie-break",
        "sources not at hand",
    });
    static_assert(names.size() == static_cast<std::size_t>(Cost::not_at_hand) + 1);
    return names.at(static_cast<std::size_t>(cost));
}

long Term::value(const Assignment& model) const {
    if (!model[condition]) return 0;
    const auto end = std::ranges::find_if(rungs, [&](Lit rung) { return !model[rung]; });
    return weight * (end - rungs.begin());
}

}  // namespace weft::solve

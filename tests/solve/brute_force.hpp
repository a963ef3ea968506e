// The best answers of a small world, by trying every graph.
//
// This is written from Spack's rules and shares no logic with the solver. It knows what a World can
// say: one node a package, and no compilers, targets or flags.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "solve/choices.hpp"

namespace weft::solve {

// The costs that are not zero, by criterion.
using Bill = std::map<std::string, long>;
// Each package with its version and variants.
using Picture = std::map<std::string, std::string>;

struct Verdict {
    Bill bill;
    std::set<Picture> best;  // none if there is no solution

    // Of one best answer.
    bool reuses = false;
    bool has_external = false;
    bool has_provider = false;
};

// With `demands_are_free` off, a value costs even where a dependent asks for it. That is not
// Spack's rule; it shows in which worlds the rule matters. Throws Malformed.
Verdict brute_force(const Stage& stage, bool demands_are_free = true);

// Whether any graph meets these constraints, the world's others being lifted. Throws Malformed.
// Nothing if there are too many graphs to try.
std::optional<bool> can_hold_together(const Stage& stage, std::vector<Cause> causes);

Bill bill_of(const Solution& solution);
Picture picture_of(const Solution& solution, const Stage& stage);

}  // namespace weft::solve

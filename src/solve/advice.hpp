// What to change so that a problem has a solution. Nothing is advised that has not been solved.
#pragma once

#include "solve/solve.hpp"

namespace weft::solve {

// The origin of a root that an environment has locked. Nobody typed its hash, so nobody can drop
// it.
constexpr const char* locked_label = "locked; `weft concretize -f` solves all afresh";

struct Change {
    std::string text;  // "change ^ucx~cuda to ^ucx+cuda"
    // The problem afterwards.
    std::vector<spec::Spec> roots;
    config::Packages packages;
    config::Concretizer concretizer;
};

// At most three, the smallest first. Each undoes one of `causes`, or if none is enough, several.
std::vector<Change> advise(const Problem& problem, const std::vector<Cause>& causes);

}  // namespace weft::solve

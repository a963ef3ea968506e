// What the settings prefer, or the machine has at hand, and the answer does without.
//
// This runs after every `spec` and `install`, so the nodes are first held against the settings
// alone. Only if something seems lost are the recipes read, and only as a last resort is there
// another solve.
#pragma once

#include "why/graph.hpp"

namespace weft::why {

struct Notice {
    Remark lost;          // "lib@2 is preferred"
    std::string outcome;  // "the graph has lib@1"; may be empty
    std::vector<Remark> reasons;
    std::string advice;  // may be empty
};

// Silent about weft's own defaults, and about what the request itself overrides.
std::vector<Notice> passed_over(const solve::Problem& problem, const solve::Solution& solution);

}  // namespace weft::why

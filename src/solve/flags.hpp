// Gives each node to build its compiler flags, in an order where the most specific comes last:
// the compiler's own, then dependents' (the highest first), requirements', and the user's.
#pragma once

#include <span>

#include "solve/externals.hpp"
#include "solve/graph.hpp"

namespace weft::solve {

struct FlagTarget {
    spec::Node* node;
    bool is_runtime = false;
    std::vector<std::pair<Author, const spec::Spec*>> asked;
};

// `targets` has dependencies first. Throws an Error where two propagations meet.
void assign_flags(std::span<FlagTarget> targets, const Externals& externals);

}  // namespace weft::solve

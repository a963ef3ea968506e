// Finds a best answer, level by level, and proves it so.
#pragma once

#include <optional>

#include "solve/relaxation.hpp"

namespace weft::solve {

struct Optimum {
    Assignment model;
    Costs costs{};
};

// Nothing if the problem has no answer.
std::optional<Optimum> optimise(Relaxation& problem);

}  // namespace weft::solve

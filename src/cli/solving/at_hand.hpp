// Tells the solver which sources are at hand, as the settings have it.
#pragma once

#include <functional>

#include "cli/context/context.hpp"
#include "solve/solve.hpp"

namespace weft::cli {

// For solve::Problem::is_at_hand. It may download the archive's indexes, once.
std::function<bool(const solve::SourceRef&)> sources_at_hand(Context& context);

}  // namespace weft::cli

// What the output of a run proves.
#pragma once

#include "runs/outcome.hpp"
#include "runs/trial.hpp"

namespace weft::runs {

// Fills in `outcome` from its output, for a run that ended well. A fault becomes its reason.
void read_output(const Trial& trial, Outcome& outcome);

std::vector<std::string> last_words_of(const Trial& trial, std::string_view output);

}  // namespace weft::runs

// The one question that weft asks: whether to go ahead and delete something.
#pragma once

#include <string>

namespace weft::cli {

// As in confirm("removing", "removed", things), where `things` has each on a new line. Returns only
// if the answer is yes, and otherwise throws an Error, as it does without a terminal.
void confirm(const std::string& doing, const std::string& done, const std::string& things);

}  // namespace weft::cli

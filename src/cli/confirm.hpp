// The one question that weft asks: whether to go ahead and delete something.
#pragma once

#include <string>

#include "base/error.hpp"

namespace weft::cli {

// The answer was no. The command fails, but nothing went wrong.
class Declined : public Error {
public:
    using Error::Error;
};

// As in confirm("removing", "removed", things), where `things` has each on a new line. Returns only
// if the answer is yes, and otherwise throws Declined, or without a terminal an Error.
void confirm(const std::string& doing, const std::string& done, const std::string& things);

}  // namespace weft::cli

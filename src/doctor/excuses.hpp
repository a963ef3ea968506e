// Where configure admits, among thousands of lines, that it has left something out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "doctor/pattern.hpp"

namespace weft::doctor {

// The first few lines of `log` that are about `topic` and say no, each after its number.
std::vector<std::string> excuses_in(std::string_view log, const Pattern& topic);

}  // namespace weft::doctor

// The top level: global options, then a command.
#pragma once

#include <string>
#include <vector>

namespace weft::cli {

// Runs `weft WORDS...` and returns its exit status. Errors are left to the caller.
int run_program(std::vector<std::string> words);

}  // namespace weft::cli

// The top level: global options, then a command.
#pragma once

#include <string>
#include <vector>

#include "cli/context/context.hpp"
#include "cli/usage.hpp"

namespace weft::cli {

// Runs `weft WORDS...` and returns its exit status. Errors are left to the caller.
int run_program(std::vector<std::string> words);

// Of a command such as {"repo", "add"}, which declares its arguments and goes no further.
Usage usage_of(std::vector<std::string> command);

// What `weft WORDS...` would work under. The words are global options only.
GlobalOptions global_options_in(std::vector<std::string> words);

}  // namespace weft::cli

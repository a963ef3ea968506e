// The program's half of the Python module `weft`; python/weft/_program.py is the other.
//
// The two always come from one tree, so what they say to each other is no released format. The
// commands' own --json is Spack's, and has no place for a prefix, an install's time or an error.
#pragma once

#include <string>
#include <string_view>

namespace weft::cli {

class Context;

// Both are JSON objects, and the answer is one line. An Error is an answer too. Before it, the
// solver prints a refusal's data to standard output.
std::string answer_to(std::string_view question, Context& context);

}  // namespace weft::cli

// The command line that `why` and `why-not` share: a spec, and last what is asked about its graph.
#pragma once

#include "cli/command.hpp"
#include "why/graph.hpp"

namespace weft::cli {

using Answerer = std::string (*)(const why::Graph& graph, const spec::Spec& what, bool json);

// Parses the arguments, solves the spec and prints the answer.
int answer_question(Arguments& args, Context& context, Answerer answer);

}  // namespace weft::cli

// Why a choice was not made: the problem is solved again, supposing that it was.
#pragma once

#include "why/compare.hpp"
#include "why/obstacles.hpp"

namespace weft::why {

struct Verdict {
    enum class Outcome : std::uint8_t { impossible, loses, tie, gave_up };

    std::string choice;
    Outcome outcome = Outcome::impossible;
    std::vector<solve::Cause> causes;  // if it is impossible
    std::vector<Remark> obstacles;     // in the graph as it stands
    std::optional<Loss> loss;
    std::vector<Difference> changes;
};

// How long to try: a warning that nobody asked for deserves less than a question.
enum class Effort : std::uint8_t { brief, full };

Verdict try_out(const Graph& graph, const solve::Supposition& supposed, Effort effort);
Verdict try_copy(const Graph& graph, const spec::Node& copy, Effort effort);

// One verdict, or for a bare name in the graph one for each rival. Throws an Error if `what` is so
// already, or names nothing.
std::vector<Verdict> why_not(const Graph& graph, const spec::Spec& what);

}  // namespace weft::why

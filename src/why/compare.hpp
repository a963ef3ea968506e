// Two graphs for one request, side by side: on what the second loses, and how it differs.
#pragma once

#include "why/graph.hpp"

namespace weft::why {

struct Loss {
    std::string_view criterion;       // as `weft solve` names it
    std::string_view words;           // what the loser would take: "an older version"
    std::vector<std::string> blamed;  // the choices that account for it
};

// The first criterion on which the two differ. Nothing for a tie.
std::optional<Loss> loss_of(const Graph& best, const Graph& other);

struct Difference {
    std::string package;
    std::string before, after;  // only what differs; one is empty if the package comes or goes
};

std::vector<Difference> differences(const Graph& best, const Graph& other);

}  // namespace weft::why

// Why a package is in the graph, and why it has a version, a variant's value or a role.
#pragma once

#include "why/why_not.hpp"

namespace weft::why {

struct Decision {
    std::string aspect;  // "provider", "copy", "version", "variant" or "attribute"
    std::string choice;  // "lib@2"
    std::vector<Remark> grounds;
    std::vector<Verdict> rivals;  // the better choice, where nothing asks for this one
};

struct Account {
    std::string package;                     // "lib@2"
    std::vector<std::vector<Remark>> paths;  // the shortest through each of its nearest dependents
    std::size_t path_count = 0;              // of all there are
    std::vector<Decision> decisions;
};

// A bare name gets its paths and its main decisions; any other spec, the decisions that it names.
// Throws an Error if the graph has no such node.
Account why(const Graph& graph, const spec::Spec& what);

}  // namespace weft::why

// What stands in the way of another choice for one node, while the rest of the graph stays as it
// is.
#pragma once

#include "why/graph.hpp"

namespace weft::why {

struct Obstacle {
    Remark remark;
    bool is_asked = false;     // it is the user's own request
    std::string below;         // the dependency of a copy that is at fault, if it is not the copy
    bool is_required = false;  // by a rule, which another rule could only contradict
};

// Against building `node` with the version, variants or target in `wanted`.
std::optional<Obstacle> obstacle_to_change(const Graph& graph, const spec::Node& node,
                                           const spec::Spec& wanted);

// Against an install or external in the place of `node`.
std::optional<Obstacle> obstacle_to_copy(const Graph& graph, const spec::Node& node,
                                         const spec::Node& copy);

// Those that miss the fewest demands on `node` first, and of them the newest.
std::vector<spec::NodePtr> closest_first(const Graph& graph, const spec::Node& node,
                                         std::vector<spec::NodePtr> copies);

}  // namespace weft::why

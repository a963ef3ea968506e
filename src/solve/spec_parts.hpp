// What the encoder asks of a spec, whether as a condition or as a constraint.
#pragma once

#include "spec/node.hpp"

namespace weft::solve {

// The part of a spec that no variable of a slot stands for.
spec::Spec extras_of(const spec::Spec& spec);

// A reused node has no edges to its build tools, but remembers them.
bool was_built_with(const spec::Node& node, const spec::Edge& edge, bool is_virtual);

bool has_attributes_to_test(const spec::Spec& spec);

}  // namespace weft::solve

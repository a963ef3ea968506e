// Reads the concrete graph off a model.
#pragma once

#include "solve/encoder.hpp"

namespace weft::solve {

// One node for each root of the request.
std::vector<spec::NodePtr> extract(Site& site, Encoder& encoder, const Assignment& model);

}  // namespace weft::solve

// CUDA, Slurm and the other libraries that the embedded recipes find on the host.
//
// Unlike the build tools, few solves need any, so each is looked for when the solver asks.
#pragma once

#include <string_view>
#include <vector>

#include "config/packages.hpp"

namespace weft::cli {

class Context;

// In packages.cpp.
std::vector<config::External> search_host(Context& context, std::string_view name);

}  // namespace weft::cli

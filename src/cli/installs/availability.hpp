// Where each node of a concrete graph would come from, if the graph were installed now.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace weft::cli {

class Context;

enum class Availability : std::uint8_t {
    to_build,
    cached,  // in the index of a binary cache
    installed,
    upstream,
    external,
    unneeded,  // missing, but needed only to build what will not be built
};

std::string_view state_name(Availability availability);  // as it is written above

// By hash. Asks the mirrors only if something is missing.
std::map<std::string, Availability> availability_below(const std::vector<spec::NodePtr>& roots,
                                                       Context& context);

}  // namespace weft::cli

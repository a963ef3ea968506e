// What reading the settings may need from outside the process: Python, and the network.
#pragma once

#include "config/include.hpp"
#include "config/when.hpp"

namespace weft::cli {

bool evaluate_in_python(const std::string& expression, const config::Facts& facts);

void fetch_include(const config::RemoteInclude& remote, bool offline);

}  // namespace weft::cli

// Installs that would share a module's name, told apart in words that a user can act on.
#pragma once

#include <vector>

#include "modules/naming.hpp"

namespace weft::modules {

// Throws an Error that shows what differs, and a projection that would tell them apart.
void refuse_clashes(const std::vector<store::Install>& installs, Naming& naming);

}  // namespace weft::modules

// The log of the build that made an install, whether weft or Spack ran it.
#pragma once

#include "store/store.hpp"

namespace weft::store {

std::optional<std::filesystem::path> find_log(const Store& store, const spec::Node& node);
// Spack's are compressed.
std::string read_log(const std::filesystem::path& file);

}  // namespace weft::store

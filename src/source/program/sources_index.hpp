// Reads a Debian archive's index of source packages, dists/SUITE/COMPONENT/source/Sources.xz.
#pragma once

#include <string_view>

#include "source/checksum_table.hpp"

namespace weft::source {

// Adds each file that it lists, by SHA-256 and MD5. Throws an Error if it is damaged.
void read_sources_index(std::string_view compressed, ChecksumTable::Draft& table);

}  // namespace weft::source

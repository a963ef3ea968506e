// Where a package and all below it are, in the store that packs it or the one that unpacks it.
#pragma once

#include <map>
#include <string>

#include "store/store.hpp"

namespace weft::cache {

using Prefixes = std::map<std::string, std::string>;  // by hash

// Externals are left out: they do not move.
[[nodiscard]] Prefixes prefixes_below(const std::vector<spec::NodePtr>& roots,
                                      const store::Store& store);

// Of the store that a prefix is in, be it weft's or Spack's.
struct Roots {
    std::filesystem::path padded;
    std::filesystem::path sbang;

    static Roots of(const std::filesystem::path& prefix);
};

}  // namespace weft::cache

// A cache's index, which has the form of Spack's database: writing it, and making weft's copy.
#pragma once

#include <filesystem>
#include <span>

#include "cache/program/cache.hpp"

namespace weft::cache {

using Warn = std::function<void(const std::string&)>;

// Lists every package that is there, and returns how many. A registry has no lock, so this starts
// again if the packages have changed by its end: of two writers, the last then lists both's.
std::size_t rewrite_index(WritableCache& cache, Link& link, const Warn& warn);

// Writes the `indexes` of one mirror as a store::Index.
void copy_indexes(std::span<const Blob> indexes, Link& link, const std::filesystem::path& file,
                  const Warn& warn);

}  // namespace weft::cache

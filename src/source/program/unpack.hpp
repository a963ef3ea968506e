// Turns a checked file into a source folder. The folder appears whole or not at all, and nothing
// is written outside it, whatever paths and links the archive holds.
#pragma once

#include <filesystem>
#include <string>

#include "source/job.hpp"

namespace weft::source {

// The source's `extension`, or else its URL's: "tar.gz". Empty if it has none that is known.
[[nodiscard]] std::string extension_of(const Source& source);

// Changes the working directory while it runs.
void unpack(const std::filesystem::path& file, const Source& source);

// Fills the source's `link_folder`. `file` is in the cache.
void link_archive(const std::filesystem::path& file, const Source& source);

}  // namespace weft::source

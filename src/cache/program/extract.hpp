// Writes out a .tar.gz that nobody vouches for.
//
// Symbolic links are only noted, for the caller to make last. Until then every name is a real
// folder or file below the destination, so nothing can be written or read through a link.
// libarchive's own writer would do, but it changes the process's umask, which threads share.
#pragma once

#include <filesystem>
#include <map>

#include "base/fd.hpp"

namespace weft::cache {

// By their names in the archive.
struct Extracted {
    std::map<std::string, std::string> files;  // the first name of the same file
    std::map<std::string, std::string> links;  // the target; the link's folder exists
};

// Files are executable or not, and have no other mode. Devices and pipes are left out. How much
// may be written is for source::Allowance to say.
Extracted extract(const Fd& archive, const std::filesystem::path& folder);

}  // namespace weft::cache

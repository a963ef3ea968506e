// A prefix as a .tar.gz, in Spack's form. Its entries are named by their whole old paths, and one,
// .spack/binary_distribution, says where the package and its dependencies were, and which files
// mention that.
//
// weft's own records travel in .spack/weft, since .spack is the one folder that Spack keeps out of
// views and relocation.
#pragma once

#include <filesystem>
#include <functional>

#include "cache/places.hpp"
#include "cache/program/cache.hpp"

namespace weft::cache {

constexpr const char* notes_file = ".spack/binary_distribution";
constexpr const char* travelling_records = ".spack/weft";

// Whether a file of the metadata folder is about this store's install, and not about the package.
bool stays_behind(const std::filesystem::path& record);

// A file with no name, which no crash can leave behind.
Fd scratch_file(const std::filesystem::path& folder);

Archive pack(const spec::NodePtr& node, const Prefixes& prefixes,
             const std::filesystem::path& scratch);

// Fills the prefix of `hash`, and writes nowhere else but for the store's sbang.
void unpack(const Fd& archive, const std::string& hash, const Prefixes& prefixes,
            const std::filesystem::path& sbang_script);

}  // namespace weft::cache

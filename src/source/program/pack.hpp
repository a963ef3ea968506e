// Keeps a folder as one file, which a shared file system copies far faster than a tree.
#pragma once

#include <filesystem>

namespace weft::source {

// Writes `file`, whole or not at all, as a .tar.gz whose one top folder is `folder`.
void pack(const std::filesystem::path& folder, const std::filesystem::path& file, unsigned mode);

}  // namespace weft::source

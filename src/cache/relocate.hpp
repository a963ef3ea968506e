// Makes the files of a package that was built in one prefix work in another.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/path_map.hpp"

namespace weft::cache {

// What a binary file needs. Every edit keeps the file's size.
struct Patch {
    struct Edit {
        std::size_t offset;
        std::string bytes;
    };

    std::vector<Edit> edits;
    // Options for patchelf, to make room for a run path or an interpreter that has grown.
    std::vector<std::string> growth;
};

// Throws an Error, which names padding as the cure, if a string that the program may read cannot
// hold its new path. One in debugging data is then left as it is.
[[nodiscard]] Patch patch_for(std::string_view bytes, const PathMap& places);

// A script whose first line has become too long for the kernel is sent through `sbang`.
[[nodiscard]] std::string relocated_text(std::string_view text, const PathMap& places,
                                         const std::filesystem::path& sbang);

// Both write in place, so that hard links last. The second says whether the script needs `sbang`.
void relocate_binary(const std::filesystem::path& file, const PathMap& places);
bool relocate_text(const std::filesystem::path& file, const PathMap& places,
                   const std::filesystem::path& sbang);

}  // namespace weft::cache

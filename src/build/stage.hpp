// Where a package is unpacked and built.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "store/store.hpp"

namespace weft::build {

// Throws an Error if make, libtool or a run path would split or expand `folder`.
// `setting` is the key that chose it.
void require_plain_path(const std::filesystem::path& folder, std::string_view setting);

// The first of `candidates` that exists or can be made, and that no other user controls.
std::filesystem::path choose_stage_root(const std::vector<std::filesystem::path>& candidates);

struct Stage {
    // Named after the store too, since only the store's locks keep two builds of a node apart.
    Stage(const std::filesystem::path& root, const store::Store& store, const spec::Node& node);

    // Makes it anew, empty, for this user's eyes only.
    void reset() const;

    [[nodiscard]] std::filesystem::path source() const { return path / "spack-src"; }
    [[nodiscard]] std::filesystem::path log() const { return path / "spack-build-out.txt"; }

    std::filesystem::path path;
};

}  // namespace weft::build

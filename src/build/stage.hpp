// Where a package is unpacked and built.
//
// A stage says what it is with a file of its own, which whoever works in it keeps locked. So it can
// be cleaned away without knowing its store, and a folder without that file is never touched.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "base/lock.hpp"
#include "source/job.hpp"
#include "store/store.hpp"

namespace weft::build {

// Throws an Error if make, libtool or a run path would split or expand `folder`.
// `setting` is the key that chose it.
void require_plain_path(const std::filesystem::path& folder, std::string_view setting);

// The first of `candidates` that exists or can be made, and that no other user controls.
std::filesystem::path choose_stage_root(const std::vector<std::filesystem::path>& candidates);

class Stage {
public:
    // Named after the store too, so that the builds of two stores do not meet.
    Stage(const std::filesystem::path& root, const store::Store& store, const spec::Node& node);
    explicit Stage(std::filesystem::path folder) : path(std::move(folder)) {}

    // This user's stages in `roots`, of any store.
    static std::vector<Stage> all(const std::vector<std::filesystem::path>& roots);

    // Make it if need be, for this user's eyes only, and keep other wefts out while this lives.
    void hold();
    [[nodiscard]] bool try_hold();

    // These three are for its holder.
    void empty() const;
    void remove();
    void note_unpacked() const;

    // Sends `sources`, whose destinations are relative, into this stage.
    void receive(std::vector<source::Source>& sources) const;

    // Whether its sources are all there, and no patch has failed in them.
    [[nodiscard]] bool is_unpacked() const;
    [[nodiscard]] std::filesystem::path source() const { return path / "spack-src"; }
    [[nodiscard]] std::filesystem::path log() const { return path / "spack-build-out.txt"; }

    std::filesystem::path path;

private:
    std::optional<FileLock> lock_;
};

}  // namespace weft::build

// What a prefix held when it was installed: .weft/manifest.
//
// A line, "weft manifest 1", and then for each entry "KIND DIGEST NAME" and a NUL, since a name may
// hold any other byte. Last comes the digest of all that. KIND is d, f, x for a program, or l; a
// link's digest is its target's. Owners, times and other modes are left out: sites change those.
//
// These work on paths alone, so any thread or program may call them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::store {

// Writes the manifest of a prefix that has just been filled, and waits until all of it is on disk.
// A receipt may follow only after this, or a power cut could leave it beside empty files.
void seal(const std::filesystem::path& prefix);

struct Damage {
    enum class Kind : std::uint8_t { missing, changed, added, unreadable };

    Kind kind;
    std::string name;  // below the prefix
};

// In order of name. Nothing if there is no manifest; throws an Error for one of a newer format.
std::optional<std::vector<Damage>> find_damage(const std::filesystem::path& prefix);

}  // namespace weft::store

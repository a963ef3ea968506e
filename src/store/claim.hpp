// Who has a projected prefix. A projection need not hold the hash, so two nodes may want one
// folder, or one that holds files that are not weft's. So such a prefix says whose it is from the
// moment it is made, in .weft/claim.json, and weft deletes none that does not.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/lock.hpp"
#include "spec/node.hpp"

namespace weft::store {

struct Claim {
    std::string hash;
    std::string place;  // tells a prefix from a copy of it
};

struct Wish {
    const spec::Node* node;
    std::string place;
};

// Nothing if there is none, or it is damaged. Throws an Error for a newer format.
std::optional<Claim> read_claim(const fs::path& prefix);
void write_claim(const fs::path& prefix, const Claim& claim);

// Whether it is empty, but for what a weft leaves that is killed as it writes or removes a claim.
bool is_vacant(const fs::path& folder);

// Held, briefly, around the three below.
[[nodiscard]] FileLock lock_claims(const fs::path& root);
// Throws an Error that names both parties if two wishes clash, or one clashes with what is there.
void require_free(const fs::path& root, const std::vector<Wish>& wishes);
// As require_free, and removes what a killed build left there.
void clear_place(const fs::path& root, const Wish& wish);
// Removes a prefix, and the folders above it that are then empty.
void release_place(const fs::path& root, const std::string& place);

}  // namespace weft::store

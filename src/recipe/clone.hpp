// From an entry of the `repos` setting to repositories on disk, through git where it names a URL.
//
// weft's clones sit at a detached commit, which a file in .git repeats. While the two agree, nobody
// has moved the clone, and its files are taken to be the commit's.
#pragma once

#include <string>
#include <vector>

#include "config/settings.hpp"
#include "recipe/repository.hpp"

namespace weft::recipe {

enum class Network : bool { allowed, offline };

// Clones first if there is no clone yet.
[[nodiscard]] std::vector<Repository> open_repositories(const config::Repo& entry, Network network);

// The commit of a clone that weft made and nobody else has moved; otherwise empty.
[[nodiscard]] std::string pinned_commit(const std::filesystem::path& clone);

// Makes or moves the clone to the entry's commit, tag or branch, or else to the default branch.
void check_out(const config::Repo& entry, Network network);

// The highest tag of the form v1.2.3 at the entry's URL; empty if there is none.
[[nodiscard]] std::string newest_release(const config::Repo& entry, Network network);

}  // namespace weft::recipe

// Builds from a user's own folder, whose files change while the node's hash does not.
//
// A build may write into that folder, so its files are noted when the build has ended.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/store.hpp"

namespace weft::build {

std::optional<std::filesystem::path> develop_folder(const spec::Node& node);

// Notes beside the install of `node` the name, size and time of each file in its folder, if any.
void note_develop_files(const spec::Node& node, const store::Store& store);

// The hashes of the nodes below `roots` that are developed, or above one that is.
std::set<std::string> changeable_nodes(const std::vector<spec::NodePtr>& roots);

// The installs below `roots` whose files have changed since, and those that were built on an
// earlier state of one. Throws an Error if a folder is missing.
std::vector<spec::NodePtr> outdated_installs(const std::vector<spec::NodePtr>& roots,
                                             const store::Store& store);

}  // namespace weft::build

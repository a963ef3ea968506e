// Several prefixes merged into one tree.
//
// All are walked together, a folder at a time, so a folder that only one of them has is known at
// once, and becomes one link without being read.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "env/view_members.hpp"

namespace weft::env {

// Has a worker run the add_files_to_view of these nodes' recipes, for a view described in JSON.
using ViewHooks = std::function<void(const std::vector<spec::NodePtr>&, const std::string& view)>;

// Fills the empty `folder`, which is or will be known as `view.root`. Where two members have
// different files of one name the first is taken, with a warning; a file against a folder is an
// Error.
void fill_view(const std::filesystem::path& folder, const ViewSettings& view,
               const std::vector<Member>& members, const ViewHooks& hooks);

}  // namespace weft::env

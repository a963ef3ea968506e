// Changes to a user's settings.
//
// These edit the file's text rather than print the parsed document again, so comments and layout
// survive. Each holds a lock, checks that the result parses, and replaces the file in one step.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/packages.hpp"
#include "config/settings.hpp"

namespace weft::config {

// Puts `repo` first in the repos.yaml of the scope `folder`, in place of any of the same name.
// With `git` set, an empty `path` means the default place for the clone.
void add_repo(const std::filesystem::path& folder, const Repo& repo);

// Gives the entry of that name `repo`'s branch, tag or commit, and leaves it in its place.
void set_repo_ref(const std::filesystem::path& folder, const Repo& repo);

// Says whether that scope had a repository of this name.
bool remove_repo(const std::filesystem::path& folder, const std::string& name);

// An external as a recipe's detection hooks describe it.
struct FoundExternal {
    std::string name;
    std::string spec;
    std::string prefix;
    std::string extra_attributes;  // a JSON object, or empty
};

// Appends to packages.yaml those that it does not have yet, and returns them.
std::vector<FoundExternal> add_externals(const std::filesystem::path& folder,
                                         const std::vector<FoundExternal>& externals);

}  // namespace weft::config

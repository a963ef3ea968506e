// Where in a store a prefix and its records go. A place is a path relative to the store's root.
#pragma once

#include <filesystem>
#include <string>

#include "spec/node.hpp"
#include "store/options.hpp"

namespace weft::store {

constexpr const char* own_folder = ".weft";      // in the root, and in each prefix
constexpr const char* spacks_folder = ".spack";  // in each prefix that Spack built
// Beside a node's spec.json: what its link and run closure does to a shell's environment.
constexpr const char* run_environment_file = "run-env.json";

std::filesystem::path index_file(const std::filesystem::path& root);
// Holds a folder of records for each external.
std::filesystem::path externals_folder(const std::filesystem::path& root);

// Whether a folder of this name is there only to make a prefix long.
bool is_padding(std::string_view name);

// "NAME-VERSION-HASH".
std::string folder_name(const spec::Node& node);
// With no projection and no padding. It holds the hash, so no other node can want it.
std::string usual_place(const spec::Node& node);
// Throws an Error if the projection that matches cannot be filled in.
std::string projected_place(const spec::Node& node, const std::filesystem::path& root,
                            const Options& options);

}  // namespace weft::store

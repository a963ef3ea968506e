// The `config` and `repos` sections. Paths are absolute, with `$variables` expanded.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "config/scopes.hpp"

namespace weft::config {

struct Settings {
    std::filesystem::path install_root;              // config:install_tree:root
    std::vector<std::filesystem::path> build_stage;  // the first that can be written is used
    std::filesystem::path test_stage;                // the results of `weft test run`
    std::filesystem::path source_cache;
    std::filesystem::path misc_cache;  // the recipe index, and what was found on the host
    int build_jobs = 16;               // a ceiling: no more are run than there are CPUs
    int connect_timeout = 30;          // seconds
    int binary_index_ttl = 600;  // seconds for which a remote cache's index is not asked for again
    bool deprecated = false;
};

struct Repo {
    std::string name;  // its key under `repos`, or its path in the old list form
    // A local repository's folder; or, with `git`, where the clone is or will be.
    std::filesystem::path path;
    std::string git;
    std::string branch;
    std::string tag;
    std::string commit;
    std::vector<std::string> paths;  // of the repositories inside the clone, if stated
    bool embedded = false;           // weft's own, named "weft"
    std::string scope;               // "defaults" or a Scope's name
    Origin origin;
};

// Where a git repository is cloned unless its settings name a `destination`.
std::filesystem::path default_clone(const Home& home, const Repo& repo);

// Each throws an Error with the file, line and column of a mistake.
Settings read_settings(const Scopes& scopes);
std::vector<Repo> read_repos(const Scopes& scopes);  // in the order to search them

}  // namespace weft::config

// The keys of `config` that change how every package is compiled, linked and finished.
#pragma once

#include <filesystem>
#include <string>

namespace weft::config {

struct Scopes;

struct BuildRules {
    std::string keep_werror = "none";          // or "specific", "all"
    std::string shared_linking = "rpath";      // or "runpath"
    bool bind = false;                         // each library's soname becomes its path
    std::string missing_libraries = "ignore";  // or "warn", "error"
    std::string language = "C";                // LC_ALL; empty leaves the user's
    std::filesystem::path license_dir;         // empty for the store's `licenses`
};

// Throws an Error with the file, line and column of a mistake.
BuildRules read_build_rules(const Scopes& scopes);

}  // namespace weft::config

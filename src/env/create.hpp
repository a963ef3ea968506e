// Making an environment: empty, or from a manifest, a lock or another environment.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/scopes.hpp"

namespace weft::env {

struct Seed {
    std::string source;  // a file, an environment's folder, or empty
    bool keep_relative = false;
    std::string view;                   // the value of `view`, unless empty
    std::vector<std::string> included;  // folders of environments
};

// Throws an Error, and writes nothing, if there is one already or `seed` has a mistake.
void create(const std::filesystem::path& folder, const Seed& seed, const config::Scopes& scopes);

}  // namespace weft::env

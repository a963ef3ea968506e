// The modules that Spack wrote for an upstream's installs, which are used in place of new ones.
#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

namespace weft::modules {

struct UpstreamModule {
    std::string name;
    std::filesystem::path file;
};

using UpstreamModules = std::unordered_map<std::string, UpstreamModule>;  // by hash

// From the module-index.yaml in each root that has one. Of two for a hash, the first counts.
UpstreamModules read_upstream_modules(const std::vector<std::filesystem::path>& roots);

}  // namespace weft::modules

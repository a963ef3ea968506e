// `config:sandbox`.
#pragma once

#include <filesystem>
#include <vector>

namespace weft::config {

struct Scopes;

struct Sandbox {
    bool enable = false;
    bool allow_network = true;  // Spack's default
    std::vector<std::filesystem::path> allow_read;
    std::vector<std::filesystem::path> allow_write;
};

// Throws an Error with the file, line and column of a mistake.
Sandbox read_sandbox(const Scopes& scopes);

}  // namespace weft::config

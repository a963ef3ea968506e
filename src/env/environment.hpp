// An environment: a folder with a spack.yaml, and once it is solved, a spack.lock.
#pragma once

#include <filesystem>
#include <string>

#include "config/value.hpp"

namespace weft::env {

constexpr const char* active_variable = "WEFT_ENV";
constexpr const char* manifest_name = "spack.yaml";
constexpr const char* lock_name = "spack.lock";

struct Environment {
    std::string name;  // its folder, unless it is a named one
    std::filesystem::path folder;
    config::Value manifest;  // what stands under `spack:`

    // Throws an Error with the place of a mistake, or if there is no manifest.
    static Environment open(std::string name, const std::filesystem::path& folder);

    [[nodiscard]] std::filesystem::path manifest_file() const { return folder / manifest_name; }
    [[nodiscard]] std::filesystem::path lock_file() const { return folder / lock_name; }
    // Not .spack-env, so that Spack can go on using the same folder.
    [[nodiscard]] std::filesystem::path state_folder() const { return folder / ".weft-env"; }
};

}  // namespace weft::env

// Where settings come from.
//
// A scope is a folder with one file for each section, such as packages.yaml. Nothing is read until
// a section is asked for, so a command pays only for the sections that it uses.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace weft::config {

struct Value;

// Where weft keeps things by default: under WEFT_HOME, or else in the XDG folders.
struct Home {
    std::filesystem::path config;  // the user's scope
    std::filesystem::path data;    // what is costly to lose: the store, cloned repositories
    std::filesystem::path cache;   // what can be made or fetched again
    std::filesystem::path stage;
    std::filesystem::path system_config;  // empty under WEFT_HOME
    std::filesystem::path environment;    // the active one's folder, for `$env`

    static Home from_environment();
};

struct Scope {
    std::string name;  // "system", "user", "env", or "command line" for -C
    std::filesystem::path folder;
    // Of a scope that is one file, such as a spack.yaml: its map of sections, and that file.
    std::shared_ptr<const Value> sections;
    std::filesystem::path file;
};

struct Scopes {
    Home home;
    std::vector<Scope> list;              // weakest first; the built-in defaults lie below all
    std::filesystem::path embedded_repo;  // the default entry of `repos`
    // Told of each key that Spack acts on and weft does not.
    std::function<void(const std::string&)> warn;

    // System, user, then each of `extra`, which must be folders.
    static Scopes standard(Home home, const std::vector<std::string>& extra);

    // The folder of the scope that `--scope NAME` means. Throws an Error if there is none.
    [[nodiscard]] const std::filesystem::path& folder(const std::string& name) const;
};

}  // namespace weft::config

// What comes of loading the modules by which a site gives an external.
//
// Finding out takes a worker and several shells, so the answer is kept until MODULEPATH or one of
// the module files changes. A failure is kept as well, until a file appears that might mend it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "recipe/python.hpp"

namespace weft::recipe {

struct ModuleTrial {
    std::string package;
    std::string spec;
    std::vector<std::string> modules;
};

struct LoadedModules {
    std::string fault;   // empty if all load
    std::string prefix;  // as the recipe's `external_prefix` or `module show` has it; may be empty
    Environ variables;   // those that changed
};

// An answer for each trial. Those that are not in the folder `cache` run side by side.
std::vector<LoadedModules> try_modules(const Python& python, const std::vector<ModuleTrial>& trials,
                                       const std::filesystem::path& cache);

}  // namespace weft::recipe

// What a compiler links against, learnt by linking an empty program with it.
//
// That takes tens of milliseconds, more than a whole solve, so the answer is kept in a file for
// as long as neither the compiler nor its libc changes.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "host/host.hpp"

namespace weft::host {

struct CompilerFacts {
    std::optional<Libc> libc;                  // none when the compiler cannot link a program
    std::vector<std::string> implicit_rpaths;  // its own library folders, outside the system's

    bool operator==(const CompilerFacts&) const = default;
};

// `executable` is a C or C++ compiler, and `flags` what the site always gives it. The answer is
// kept under `cache_folder` where that can be written. `variables` are those of its modules,
// and are asked for only if it has to be run.
CompilerFacts probe_compiler(const std::filesystem::path& executable,
                             const std::filesystem::path& cache_folder,
                             const std::vector<std::string>& flags = {},
                             const std::function<Environ()>& variables = {});

}  // namespace weft::host

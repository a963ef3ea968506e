// From concrete specs to installs: locks, plan, executor and scheduler put together.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "build/binaries.hpp"
#include "build/local.hpp"
#include "build/plan.hpp"
#include "config/slurm.hpp"

namespace weft::build {

class Timeline;

struct SlurmOptions {
    config::Slurm settings;
    std::vector<std::string>
        command;  // that runs a job with this weft's settings, given its folder
};

struct InstallOptions {
    Scope scope = Scope::everything;
    bool fail_fast = false;
    bool verbose = false;
    bool shows_failed_logs = false;
    bool overwrite = false;    // build the roots even if they are installed
    bool repairs = false;      // then a cached copy will do as well as a build
    bool keep_prefix = false;  // of a build that fails, unless an old install returns to it
    Stop stop;                 // for the roots
    std::set<std::string, std::less<>> implicit;   // roots, by hash, that count as dependencies
    std::vector<std::filesystem::path> upstreams;  // roots, for their build times
    LocalOptions local;
    BinaryOptions binaries;
    // Gets the packages that were built and may be shared, even if others failed.
    std::vector<spec::NodePtr>* built = nullptr;
    InspectorOptions inspector;
    std::optional<SlurmOptions> slurm;  // to build in jobs, and only download here
    Timeline* timeline = nullptr;       // for --trace
};

// Throws an Error, after doing all that could be done, if a package failed. A signal to stop ends
// the builds, and then weft. With nothing to build, it starts no process.
void install(const std::vector<spec::NodePtr>& roots, store::Store& store, const Worker& worker,
             const InstallOptions& options);

}  // namespace weft::build

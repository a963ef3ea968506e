// What the commands that build share: their flags, and the way from settings to an install.
#pragma once

#include <vector>

#include "build/install.hpp"
#include "cli/solving/solving.hpp"
#include "config/packages.hpp"

namespace weft::cli {

// -j, -u, --keep-prefix, --allow-missing, --test, and those of the two functions below.
void add_build_options(Arguments& args, build::InstallOptions& options, SolveOptions& solving);
// --dirty and --clean.
void add_dirty_options(Arguments& args, bool& dirty);
// --no-checksum.
void add_checksum_option(Arguments& args, bool& require_checksum);

void complete_from_settings(Context& context, const config::Packages& packages,
                            build::InstallOptions& options);
// For --slurm. `jobs` is the value of -j, or 0.
build::SlurmOptions slurm_options(Context& context, int jobs);

// Completes `options` from the settings, and installs. `tests` is the value of --test.
void install_roots(Context& context, const std::vector<spec::NodePtr>& roots,
                   const config::Packages& packages, const std::string& tests,
                   build::InstallOptions options);

}  // namespace weft::cli

// What `doctor`, `install` and the commands that solve need of the settings to check a stack.
#pragma once

#include "cli/context/context.hpp"
#include "config/packages.hpp"
#include "doctor/diagnosis.hpp"

namespace weft::cli {

// weft's own doctor/`part`, then each scope's.
std::vector<std::filesystem::path> doctor_folders(Context& context, const char* part);

// `packages` must outlive the result.
doctor::Declared declared_in(const config::Packages& packages);

// Warns of the graphs that are known to go wrong, going by their specs alone.
void warn_of_mismatches(Context& context, const std::vector<spec::NodePtr>& roots);

}  // namespace weft::cli

// Finding and running things in a prefix, be it weft's, a vendor's or /usr.
#pragma once

#include "base/process.hpp"
#include "doctor/report.hpp"

namespace weft::doctor {

// What a shell's wildcards match below `prefix`, sorted. A leading `$lib` stands for each usual
// folder of libraries, and an absolute pattern for itself.
std::vector<std::filesystem::path> files_matching(const std::filesystem::path& prefix,
                                                  std::string_view pattern);

// This process's environment, with an external's libraries made findable: it may lack run paths.
Environ environment_for(const Subject& subject);

}  // namespace weft::doctor

// Lmod's hierarchy, in Spack's folders.
//
// A level is "compiler", or a package or virtual such as `mpi`. An install lies in the folder named
// by what fills each level below it, and one that fills a level opens the folders that bear its
// name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "modules/matcher.hpp"

namespace weft::modules {

// One step of a folder's path.
struct Step {
    std::string level;
    std::string folder;  // empty: that of whichever provider is loaded at the time
};

struct Standing {
    std::filesystem::path folder;
    std::vector<std::string> families;  // the levels that it fills
    std::vector<std::vector<Step>> opens;
};

Standing standing_of(const spec::Node& node, const Settings& settings, const Matcher& matcher);

// "5.0.7-xdkdgud": two builds of one version are different providers.
std::string provider_version(const spec::Node& node);

}  // namespace weft::modules

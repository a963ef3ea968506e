// The files under a root.
//
// Every text is made before the first is written, so a clash or a mistake changes nothing. Users
// load modules meanwhile: each file is replaced by a rename, and one that is right is left alone.
#pragma once

#include <filesystem>
#include <vector>

#include "modules/module.hpp"

namespace weft::modules {

enum class Others : bool { keep, remove };  // whatever else lies under the root

// Writes the modules of those that are not excluded, and returns their number.
std::size_t refresh(const std::vector<store::Install>& installs, Naming& naming,
                    const RunTime& run_time, Others others);

// The same for those that have none. It warns of a name that is taken, and leaves that file.
void add_missing(const std::vector<store::Install>& installs, Naming& naming,
                 const RunTime& run_time);

// Whether the file at `place` is there, and was written for this install.
bool has_module(const spec::Node& node, const Place& place);

void remove_modules(const std::vector<spec::NodePtr>& nodes, Naming& naming);

// Makes it what `module load NAME` means.
void make_default(const Place& place);

}  // namespace weft::modules

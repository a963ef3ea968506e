// What loading installs does to the environment.
//
// Recipes' hooks ran once, at the end of each build, and left operations in which prefixes are
// named by hash. So loading runs no Python, and does not change when a recipe does.
#pragma once

#include <string>
#include <vector>

#include "config/modules.hpp"
#include "env/changes.hpp"
#include "env/recorder.hpp"
#include "store/store.hpp"

namespace weft::env {

constexpr const char* loaded_hashes_variable = "WEFT_LOADED_HASHES";

// Adds a change for each of these folders that `prefix` has, unless it is the system's.
void inspect(const std::string& prefix, const std::vector<config::Inspection>& inspections,
             std::vector<Change>& changes);

// For the link and run closure of `roots`, externals first and then dependencies first: the usual
// folders of each prefix, then each recipe's own changes.
std::vector<Change> changes_to_load(const std::vector<spec::NodePtr>& roots,
                                    const store::Store& store,
                                    const std::vector<config::Inspection>& inspections,
                                    const Recorder& record);

// For a module file: what the node's recipe asks for, after what its direct dependencies ask for on
// its behalf.
std::vector<Change> own_changes(const spec::NodePtr& node, const store::Store& store,
                                const Recorder& record);

}  // namespace weft::env

// The lists of specs in a spack.yaml: `specs`, and the definitions.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "config/document.hpp"
#include "spec/spec.hpp"

namespace weft::cli {

// Adds those of `specs` that the list at `path` lacks, and says whether there was one.
bool add_to_list(config::Document& manifest, const config::Document::Path& path,
                 const std::vector<spec::Spec>& specs);

// Removes from the lists called `name` the specs that `matches`, or if that is null every item, and
// returns them.
std::vector<std::string> remove_from_list(config::Document& manifest, const std::string& name,
                                          const std::function<bool(const spec::Spec&)>& matches);

// The paths of the lists called `name`: `specs`, or each definition of it.
std::vector<config::Document::Path> lists_named(const config::Document& manifest,
                                                const std::string& name);

}  // namespace weft::cli

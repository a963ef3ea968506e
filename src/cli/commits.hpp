// Asks git which commit a version's branch or tag is at, for the solver, which starts no process.
#pragma once

#include <optional>
#include <string>

#include "recipe/recipe.hpp"
#include "spec/version.hpp"

namespace weft::cli {

// `definition` is the recipe's line for `version`; a git ref has none. Offline, only a repository
// on this machine is asked. Whatever goes wrong gives nothing: the fetch will say why.
[[nodiscard]] std::optional<std::string> look_up_commit(bool offline, const recipe::Recipe& recipe,
                                                        const spec::Version& version,
                                                        const recipe::VersionDef* definition);

}  // namespace weft::cli

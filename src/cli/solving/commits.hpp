// Asks git which commit a version's branch or tag is at, for the solver, which starts no process.
#pragma once

#include <optional>
#include <string>

#include "config/packages.hpp"
#include "recipe/recipe.hpp"
#include "spec/version.hpp"

namespace weft::cli {

// `definition` declares `version`; a git ref has none. Offline, only a repository
// on this machine is asked. Whatever goes wrong gives nothing: the fetch will say why.
[[nodiscard]] std::optional<std::string> look_up_commit(bool offline,
                                                        const config::Packages& packages,
                                                        const recipe::Recipe& recipe,
                                                        const spec::Version& version,
                                                        const recipe::VersionDef* definition);

}  // namespace weft::cli

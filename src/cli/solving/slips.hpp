// Misspelt names in the settings. They get warnings, not errors: a site's packages.yaml may well
// speak of packages that these repositories lack, so only a name that is near a real one is
// doubted.
#pragma once

#include <vector>

#include "spec/node.hpp"

namespace weft::cli {

class Context;

// Of those in packages.yaml that bear on the graphs `solved`; with none solved, of all.
void warn_of_slips(Context& context, const std::vector<spec::NodePtr>& solved);

}  // namespace weft::cli

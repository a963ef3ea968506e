#include "cli/after_change.hpp"

#include "cli/views.hpp"

namespace weft::cli {

void after_change(Context& context, [[maybe_unused]] const std::vector<env::Root>& roots) {
    regenerate_views(context);
}

}  // namespace weft::cli

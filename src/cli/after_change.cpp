#include "cli/after_change.hpp"

#include "cli/context.hpp"

namespace weft::cli {

void after_change([[maybe_unused]] Context& context,
                  [[maybe_unused]] const std::vector<env::Root>& roots) {}

}  // namespace weft::cli

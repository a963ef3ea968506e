#include "cli/context.hpp"

#include "base/layout.hpp"

namespace weft::cli {

const Layout& Context::layout() {
    return once(layout_, Layout::of_this_program);
}

}  // namespace weft::cli

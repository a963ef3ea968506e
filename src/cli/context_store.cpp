#include "cli/context.hpp"
#include "config/settings.hpp"
#include "store/store.hpp"

namespace weft::cli {

store::Store& Context::store() {
    return once(store_, [&] { return store::Store(settings().install_root); });
}

}  // namespace weft::cli

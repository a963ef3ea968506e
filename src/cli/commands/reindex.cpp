#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

int run_reindex(Arguments& args, Context& context) {
    args.example("weft reindex");
    args.parse();
    info("found " + plural(context.store().reindex(), "installed package"));
    return 0;
}

}  // namespace

extern const Command reindex_command{"reindex", "make the store's index again from its prefixes",
                                     run_reindex};

}  // namespace weft::cli

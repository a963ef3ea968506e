#include "cli/installs/stages.hpp"

namespace weft::cli {
namespace {

int run_patch(Arguments& args, Context& context) {
    args.example("weft patch openmpi");
    return stage_packages(args, context, true);
}

}  // namespace

extern const Command patch_command{"patch", "unpack a package's source and apply its patches",
                                   run_patch};

}  // namespace weft::cli

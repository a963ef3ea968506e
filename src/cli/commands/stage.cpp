#include "cli/installs/stages.hpp"

namespace weft::cli {
namespace {

int run_stage(Arguments& args, Context& context) {
    args.example("weft stage openmpi");
    return stage_packages(args, context, false);
}

}  // namespace

extern const Command stage_command{"stage", "unpack a package's source, to look at it", run_stage};

}  // namespace weft::cli

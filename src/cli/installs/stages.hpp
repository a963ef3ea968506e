// What the commands that work on stages share.
#pragma once

#include <vector>

#include "build/stage.hpp"
#include "cli/command.hpp"

namespace weft::cli {

// The whole of `weft stage`, and of `weft patch`.
int stage_packages(Arguments& args, Context& context, bool patch);

struct Staged {
    spec::NodePtr node;
    build::Stage stage;
};

// This store's stages of what matches `wanted`. Each knows its node, so nothing is solved, and a
// stage is found even after its recipe has been edited.
std::vector<Staged> stages_matching(Context& context, const spec::Spec& wanted);

}  // namespace weft::cli

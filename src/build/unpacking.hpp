// The start of a build on its own, for a packager who wants to look at the source.
#pragma once

#include "build/stage.hpp"
#include "build/worker.hpp"

namespace weft::build {

struct UnpackOptions {
    bool patch = false;
    std::filesystem::path source_program;
    source::Job fetching;
};

// Fills `stage`, which the caller holds, with the node's source and resources. What is there
// already stays as its user left it.
void unpack_into(const Stage& stage, const spec::NodePtr& node, const Worker& worker,
                 const UnpackOptions& options);

}  // namespace weft::build

// The ways to run recipes' code, as the settings have them.
#pragma once

#include "build/worker.hpp"
#include "env/load.hpp"

namespace weft::cli {

class Context;

// For builds and tests. `packages` must outlive it.
build::Worker worker_for(Context& context, const config::Packages& packages);

// For all else that recipes are asked, such as their sources.
build::Worker recipe_worker(Context& context);

// Runs the recipes of an install that has no record of them.
env::Recorder recipe_runner(Context& context);

}  // namespace weft::cli

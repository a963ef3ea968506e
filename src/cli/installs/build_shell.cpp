#include "cli/installs/build_shell.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.hpp"
#include "build/plan.hpp"
#include "build/stage.hpp"
#include "cli/context/context.hpp"
#include "cli/context/workers.hpp"
#include "config/settings.hpp"

namespace weft::cli {

Environ build_environment(Context& context, const spec::NodePtr& node, bool dirty) {
    const store::Store& store = context.store();
    if (const auto missing = build::missing_dependencies(node, store); !missing.empty()) {
        throw Error(fmt::format("{} is built with packages that are not installed: {}", node->name,
                                join(missing, ", ")),
                    "`weft install --only dependencies` with the same spec installs them");
    }
    const build::Stage stage(build::choose_stage_root(context.settings().build_stage), store,
                             *node);
    return worker_for(context, context.configured_packages())
        .build_environment(node, stage.path,
                           {.jobs = context.settings().build_jobs, .dirty = dirty});
}

void become(std::vector<std::string> command, const Environ& variables) {
    ::clearenv();
    for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (auto& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    std::fflush(nullptr);
    ::execvp(argv.front(), argv.data());
    throw_errno("cannot run " + command.front());
}

}  // namespace weft::cli

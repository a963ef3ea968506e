// Keeps module files in step with the store, for the commands that change it.
#pragma once

#include <vector>

#include "modules/module.hpp"

namespace weft::cli {

class Context;

// What recipes and the environment's views add to a module.
modules::RunTime run_time_for(Context& context, const modules::Settings& settings);

// The kinds under `enable`. Make it before the store changes, so that a mistake in the settings
// stops that. Later failures are warnings: the installs are sound without their modules.
class EnabledModules {
public:
    explicit EnabledModules(Context& context);

    void add_for(const std::vector<spec::NodePtr>& roots);  // and all that is installed below
    // Also those that `refresh` wrote for a kind that is not enabled, which would load nothing.
    void remove_for(const std::vector<spec::NodePtr>& nodes);

private:
    Context& context_;
    std::vector<modules::Settings> enabled_;
};

}  // namespace weft::cli

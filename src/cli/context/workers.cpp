#include "cli/context/workers.hpp"

#include <algorithm>

#include "cli/context/context.hpp"
#include "config/build_rules.hpp"
#include "config/settings.hpp"

#include "recipe/index.hpp"

namespace weft::cli {

build::Worker worker_for(Context& context, const config::Packages& packages) {
    return {context.index(), packages, context.store(), config::read_build_rules(context.scopes())};
}

build::Worker recipe_worker(Context& context) {
    return {context.index(), context.configured_packages(), context.store()};
}

env::Recorder recipe_runner(Context& context) {
    const auto run = [&context](const std::vector<spec::NodePtr>& nodes) {
        return recipe_worker(context).run_environments(nodes);
    };
    const auto has = [&context](std::string_view name, std::string_view repo) {
        const auto& known = context.python().repositories();
        if (!repo.empty() && std::ranges::count(known, repo, &recipe::Repository::name) == 0)
            return false;  // and the index need not be checked
        return std::ranges::binary_search(context.index().names(repo), name);
    };
    return {context.store(), context.settings().misc_cache / "run-env", {run, has}};
}

}  // namespace weft::cli

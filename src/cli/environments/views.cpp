#include "cli/environments/views.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/context/workers.hpp"
#include "config/modules.hpp"

namespace weft::cli {

std::vector<env::View> views_of(Context& context) {
    const env::Environment& environment = context.required_environment();
    std::vector<env::View> views;
    for (auto& settings : env::read_views(context.scopes(), environment)) {
        views.emplace_back(environment, std::move(settings),
                           config::read_prefix_inspections(context.scopes()), provides_in(context));
    }
    return views;
}

std::optional<env::View> chosen_view(Context& context, const std::optional<std::string>& name) {
    std::vector<std::string> names;
    for (auto& view : views_of(context)) {
        if (view.settings().name == name.value_or(env::default_view)) return std::move(view);
        names.push_back(view.settings().name);
    }
    if (!name) return std::nullopt;
    throw Error(fmt::format("the environment has no view '{}'", *name),
                names.empty() ? "`weft env view enable` gives it one"
                              : "its views are " + join(names, ", "));
}

env::ViewHooks view_hooks(Context& context) {
    return [&context](const std::vector<spec::NodePtr>& nodes, const std::string& view) {
        recipe_worker(context).add_to_view(nodes, view);
    };
}

std::vector<env::Change> regenerate_view(Context& context, const env::View& view) {
    return view.regenerate(context.store(), recipe_runner(context), view_hooks(context));
}

void regenerate_views(Context& context) {
    for (const env::View& view : views_of(context)) regenerate_view(context, view);
}

}  // namespace weft::cli

#include "cli/views.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/worker.hpp"
#include "cli/command.hpp"
#include "cli/context.hpp"
#include "cli/shell_script.hpp"
#include "cli/virtuals.hpp"
#include "config/place.hpp"
#include "config/solver_settings.hpp"

namespace weft::cli {
namespace {

bool has_view_map(const config::Document& manifest) {
    const config::Value* view = manifest.find({"view"});
    return view != nullptr && view->is(config::Value::Kind::map) && !view->items.empty();
}

int run_view_regenerate(Arguments& args, Context& context) {
    args.example("weft -e mine env view regenerate");
    args.parse();
    if (views_of(context).empty()) info("the environment has no view");
    regenerate_views(context);
    return 0;
}

int run_view_enable(Arguments& args, Context& context) {
    std::string path;
    args.example("weft env view enable /opt/stack");
    args.positional("PATH", path, "its root (default: .weft-env/view in the environment)");
    args.parse();

    const env::Environment& environment = context.required_environment();
    const auto views = views_of(context);
    const bool has_one = std::ranges::any_of(
        views, [](const env::View& view) { return view.settings().name == env::default_view; });
    if (!path.empty()) env::refuse_occupied_root(environment.folder / path);
    config::edit_section(environment.manifest_file(), "view", [&](config::Document& manifest) {
        if (has_one && path.empty()) return false;
        auto root = config::Value::of(path.empty() ? ".weft-env/view" : path);
        root.quoted = true;
        if (!has_view_map(manifest)) {
            manifest.set({"view"}, path.empty() ? config::Value::of("true") : root);
        } else if (const auto* old = manifest.find({"view", env::default_view});
                   old != nullptr && old->is(config::Value::Kind::scalar)) {
            manifest.set({"view", env::default_view}, root);
        } else {
            manifest.set({"view", env::default_view, "root"}, root);
        }
        return true;
    });
    Context changed(context.options());
    regenerate_views(changed);
    return 0;
}

int run_view_disable(Arguments& args, Context& context) {
    args.example("weft env view disable");
    args.parse();
    config::edit_section(
        context.required_environment().manifest_file(), "view", [](config::Document& manifest) {
            const bool has_others =
                has_view_map(manifest) && (manifest.find({"view"})->items.size() > 1 ||
                                           manifest.find({"view", env::default_view}) == nullptr);
            if (has_others) return manifest.remove({"view", env::default_view});
            manifest.set({"view"}, config::Value::of("false"));
            return true;
        });
    return 0;
}

}  // namespace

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
        const auto packages = config::read_packages(context.scopes());
        build::Worker(context.index(), packages, context.store()).add_to_view(nodes, view);
    };
}

std::vector<env::Change> regenerate_view(Context& context, const env::View& view) {
    return view.regenerate(context.store(), recipe_runner(context), view_hooks(context));
}

void regenerate_views(Context& context) {
    for (const env::View& view : views_of(context)) regenerate_view(context, view);
}

int run_env_view(Arguments& args, Context& context) {
    args.example("weft env view regenerate");
    return args.dispatch({{"regenerate", "bring each view up to date", run_view_regenerate},
                          {"enable", "give the environment a default view", run_view_enable},
                          {"disable", "stop keeping its default view", run_view_disable}},
                         context);
}

}  // namespace weft::cli

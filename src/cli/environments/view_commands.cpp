#include "cli/environments/view_commands.hpp"

#include <algorithm>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/views.hpp"
#include "config/place.hpp"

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

int run_env_view(Arguments& args, Context& context) {
    args.example("weft env view regenerate");
    return args.dispatch({{"regenerate", "bring each view up to date", run_view_regenerate},
                          {"enable", "give the environment a default view", run_view_enable},
                          {"disable", "stop keeping its default view", run_view_disable}},
                         context);
}

}  // namespace weft::cli

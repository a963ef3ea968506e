#include "cli/installs/module_files.hpp"

#include <fmt/core.h>

#include "base/terminal.hpp"
#include "cli/context/context.hpp"
#include "cli/context/package_access.hpp"
#include "cli/context/workers.hpp"
#include "cli/environments/views.hpp"
#include "env/load.hpp"
#include "modules/tree.hpp"
#include "recipe/index.hpp"
#include "store/locks.hpp"

namespace weft::cli {
namespace {

template <class Change>
void for_each_set(Context& context, const std::vector<modules::Settings>& sets, Change change) {
    for (const modules::Settings& settings : sets) {
        try {
            modules::Naming naming(settings, context.index(), context.store());
            change(naming);
        } catch (const Error& fault) {
            warn(fmt::format("the {} modules are not up to date: {}",
                             modules::name_of(settings.kind), fault.what()));
        }
    }
}

}  // namespace

modules::RunTime run_time_for(Context& context, const modules::Settings& settings) {
    const auto record = recipe_runner(context);
    modules::RunTime run_time{.changes = [&context, record](const spec::NodePtr& node) {
        return env::own_changes(node, context.store(), record);
    }};
    run_time.prepare = [record](const std::vector<spec::NodePtr>& nodes) { record.prepare(nodes); };
    run_time.access = access_from(context.scopes(), false);
    if (settings.view.empty()) return run_time;

    const env::View view = chosen_view(context, settings.view).value();
    std::map<std::string, std::string> places;
    const env::Membership held = view.membership(context.store(), record);
    for (const env::Member& member : held.members)
        places[member.node->hash] = member.place_in(view.settings().root);
    run_time.in_view = [places = std::move(places)](const spec::Node& node) {
        return places.contains(node.hash) ? places.at(node.hash) : "";
    };
    return run_time;
}

EnabledModules::EnabledModules(Context& context)
    : context_(context), enabled_(modules::read_enabled(context.scopes())) {}

void EnabledModules::add_for(const std::vector<spec::NodePtr>& roots) {
    if (enabled_.empty()) return;
    const auto lock = store::lock_removals(context_.store());
    std::vector<store::Install> installs;
    for (const spec::NodePtr& node : spec::postorder(roots))
        std::ranges::move(context_.store().with_hash(node->hash), std::back_inserter(installs));
    for_each_set(context_, enabled_, [&](modules::Naming& naming) {
        modules::add_missing(installs, naming, run_time_for(context_, naming.settings()));
    });
}

void EnabledModules::remove_for(const std::vector<spec::NodePtr>& nodes) {
    for_each_set(context_, enabled_,
                 [&](modules::Naming& naming) { modules::remove_modules(nodes, naming); });
}

}  // namespace weft::cli

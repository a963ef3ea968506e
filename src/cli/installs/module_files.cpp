#include "cli/installs/module_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/context/context.hpp"
#include "cli/context/package_access.hpp"
#include "cli/context/workers.hpp"
#include "cli/environments/views.hpp"
#include "config/scopes.hpp"
#include "config/section.hpp"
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

// The kinds that are not enabled and yet have a folder. Their settings bear on nothing else here,
// so a mistake in them is left for `weft module` to report.
std::vector<modules::Settings> sets_kept_by_hand(config::Scopes scopes,
                                                 const std::vector<modules::Settings>& enabled) {
    scopes.warn = [](const auto& /*message*/) {};
    const config::Section section = config::modules_section(scopes);
    std::vector<modules::Settings> sets;
    for (const config::Value& set : section.root().entries()) {
        for (const modules::Kind kind : {modules::Kind::tcl, modules::Kind::lmod}) {
            const auto is_it = [&](const auto& each) {
                return each.set == set.key && each.kind == kind;
            };
            if (set.key == "prefix_inspections" || std::ranges::any_of(enabled, is_it)) continue;
            try {
                auto settings = modules::read_settings(scopes, set.key, kind);
                std::error_code absent;
                if (fs::is_directory(settings.root, absent)) sets.push_back(std::move(settings));
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): see above
            }
        }
    }
    return sets;
}

// An external's module goes on working, and so does one for the same hash in another store.
void remove_dangling_module(const spec::NodePtr& node, modules::Naming& naming) {
    if (node->external) return;
    for (const bool is_explicit : {true, false}) {
        const modules::Place place = naming.place_if(node, is_explicit);
        if (place.is_upstreams || !modules::has_module(*node, place)) continue;
        if (read_file(place.file).find(naming.store().prefix(*node).native()) == std::string::npos)
            continue;
        modules::remove_modules({node}, naming);
        info("removed the module " + place.file.native());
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
    for_each_set(context_, sets_kept_by_hand(context_.scopes(), enabled_),
                 [&](modules::Naming& naming) {
                     for (const spec::NodePtr& node : nodes) remove_dangling_module(node, naming);
                 });
}

}  // namespace weft::cli

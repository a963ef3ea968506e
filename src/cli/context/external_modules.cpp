#include "cli/context/external_modules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "config/settings.hpp"
#include "recipe/external_modules.hpp"
#include "spec/format.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

std::vector<recipe::LoadedModules> outcomes_of(Context& context,
                                               const std::vector<recipe::ModuleTrial>& trials) {
    if (trials.empty()) return {};
    return recipe::try_modules(context.python(), trials, context.settings().misc_cache / "modules");
}

recipe::ModuleTrial trial_of(const spec::Node& node) {
    return {node.name, spec::format(node, "{name}@={version}"), node.external->modules};
}

Origin setting_of(const spec::Node& node, const config::Packages& packages) {
    for (const auto& [name, package] : packages.named) {
        for (const config::External& setting : package.externals) {
            if (setting.describes(node)) return setting.origin;
        }
    }
    return {"the concrete spec"};
}

// Those whose modules some build will load, and those that have yet to be entered in the store.
std::vector<spec::NodePtr> needing_modules(const store::Store& store,
                                           const std::vector<spec::NodePtr>& roots) {
    const auto has_no_modules = [](const spec::NodePtr& node) {
        return !node->external || node->external->modules.empty();
    };
    const auto all = spec::postorder(roots);
    if (std::ranges::all_of(all, has_no_modules)) return {};

    std::vector<spec::NodePtr> used;
    std::set<const spec::Node*> wanted;
    for (const spec::NodePtr& root : roots) wanted.insert(root.get());
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile libstdc++'s views
    for (auto node = all.rbegin(); node != all.rend(); ++node) {
        if (!wanted.contains(node->get()) || store.has(**node)) continue;
        if ((*node)->external) {
            if ((*node)->external->prefix.empty()) used.push_back(*node);
            continue;
        }
        for (const spec::Dependency& edge : (*node)->dependencies) {
            wanted.insert(edge.node.get());
            used.push_back(edge.node);
        }
    }
    used = spec::postorder(used, spec::dep::link | spec::dep::run);
    std::erase_if(used, has_no_modules);
    return used;
}

}  // namespace

void locate_by_modules(Context& context, config::Packages& packages) {
    if (!get_env("MODULEPATH")) return;
    std::vector<spec::External*> places;
    std::vector<recipe::ModuleTrial> trials;
    for (auto& [name, package] : packages.named) {
        for (config::External& setting : package.externals) {
            if (!setting.location.prefix.empty() || setting.location.modules.empty()) continue;
            places.push_back(&setting.location);
            trials.push_back({setting.spec.name, setting.spec.str(), setting.location.modules});
        }
    }
    const auto outcomes = outcomes_of(context, trials);
    for (std::size_t i = 0; i < places.size(); ++i) places[i]->prefix = outcomes[i].prefix;
}

Environ variables_of_modules(Context& context, const spec::Node& external) {
    if (external.external->modules.empty() || !get_env("MODULEPATH")) return {};
    return outcomes_of(context, {trial_of(external)}).front().variables;
}

void require_modules(Context& context, const config::Packages& packages,
                     const std::vector<spec::NodePtr>& roots) {
    const auto nodes = needing_modules(context.store(), roots);
    std::vector<recipe::ModuleTrial> trials;
    trials.reserve(nodes.size());
    for (const spec::NodePtr& node : nodes) trials.push_back(trial_of(*node));
    const auto outcomes = outcomes_of(context, trials);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const spec::Node& node = *nodes[i];
        const std::string subject = spec::format(node, "the external {name}{@version}");
        if (!outcomes[i].fault.empty()) {
            throw Error(setting_of(node, packages), subject + ": " + outcomes[i].fault,
                        "under `modules`, list what it needs first, in the order to load them");
        }
        if (node.external->prefix.empty()) {
            throw Error(
                setting_of(node, packages),
                fmt::format("{} has no prefix, and none was found in {}", subject,
                            join(node.external->modules, ", ")),
                outcomes[i].prefix.empty() ? "give it a `prefix`" : "solve it again, on this host");
        }
    }
}

}  // namespace weft::cli

#include "cli/installs/removing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/confirm.hpp"
#include "cli/context/context.hpp"
#include "cli/installs/installed.hpp"
#include "cli/installs/module_files.hpp"
#include "spec/format.hpp"
#include "store/locks.hpp"

namespace weft::cli {
namespace {

// Dependents first, so that an interruption leaves nothing broken.
void remove_all(Context& context, const std::vector<spec::NodePtr>& doomed) {
    EnabledModules(context).remove_for(doomed);
    std::set<std::string_view> hashes;
    for (const auto& node : doomed) hashes.insert(node->hash);
    auto order = spec::postorder(doomed);
    std::ranges::reverse(order);
    for (const auto& node : order) {
        // Another weft may have come first.
        if (!hashes.contains(node->hash) || context.store().with_hash(node->hash).empty()) continue;
        context.store().remove(node);
        info(fmt::format("{} {}", node->external ? "forgot the external" : "uninstalled",
                         spec::format(*node, spec::short_format)));
    }
}

}  // namespace

std::vector<store::Install> own_dependents(const store::Store& store,
                                           const std::vector<store::Install>& doomed) {
    auto dependents = store.dependents(nodes_of(doomed), needed_to_run);
    std::erase_if(dependents, [](const store::Install& each) { return each.is_upstream; });
    return dependents;
}

void require_none_upstream(const std::vector<store::Install>& doomed) {
    for (const store::Install& install : doomed) {
        if (install.is_upstream)
            throw Error(install.node->name + " belongs to an upstream, which weft never changes");
    }
}

void require_no_dependents(const store::Store& store, const std::vector<store::Install>& doomed) {
    const auto dependents = own_dependents(store, doomed);
    if (dependents.empty()) return;
    throw Error(fmt::format("will not uninstall:{}\nwhich these still need:{}", listed(doomed),
                            listed(dependents)),
                "add --dependents to remove those too, or --force to leave them broken");
}

void confirm_uninstalling(const std::vector<store::Install>& doomed) {
    confirm("uninstalling", "uninstalled", listed(doomed, "external: only forgotten"));
}

void remove_installs(Context& context, const std::vector<store::Install>& doomed, bool force) {
    store::Store& store = context.store();
    require_none_upstream(doomed);
    store.open_for_writing();
    const auto turn = store::lock_removals(store);
    const auto lock = store::try_lock_to_remove(store, nodes_of(doomed));
    if (!lock) {
        throw Error(
            store::who_uses(store, nodes_of(doomed)) + " is using one of these:" + listed(doomed),
            "try again when it has finished");
    }
    if (!force) require_no_dependents(store, doomed);  // one may have come before the lock
    remove_all(context, nodes_of(doomed));
}

std::vector<spec::NodePtr> keep_those_in_use(const store::Store& store,
                                             const std::vector<spec::NodePtr>& doomed) {
    auto busy = store::those_in_use(store, doomed);
    std::map<std::string, std::vector<std::string>> by_user;
    for (const auto& node : busy) by_user[store::who_uses(store, {node})].push_back(node->name);
    for (const auto& [user, names] : by_user)
        info(fmt::format("kept {}, which {} is using", join(names, ", "), user));
    return busy;
}

void remove_unused(Context& context, std::vector<spec::NodePtr> doomed, const Unused& unused) {
    store::Store& store = context.store();
    store.open_for_writing();
    const auto turn = store::lock_removals(store);
    std::vector<spec::NodePtr> busy;
    const auto spare_the_used = [&] {
        std::set<std::string> hashes;
        for (const auto& install : unused(busy)) hashes.insert(install.node->hash);
        std::erase_if(doomed, [&](const auto& node) { return !hashes.contains(node->hash); });
    };
    std::optional<FileLock> lock;
    while (!doomed.empty() && !(lock = store::try_lock_to_remove(store, doomed))) {
        std::ranges::move(keep_those_in_use(store, doomed), std::back_inserter(busy));
        spare_the_used();
    }
    spare_the_used();  // an install may have ended before the lock
    if (doomed.empty()) return;
    std::vector<store::Install> installs;
    installs.reserve(doomed.size());
    for (const auto& node : doomed) installs.push_back({node});
    require_no_dependents(store, installs);
    remove_all(context, doomed);
}

}  // namespace weft::cli

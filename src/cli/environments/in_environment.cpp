#include "cli/environments/in_environment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/installs/installed.hpp"
#include "env/manifest.hpp"
#include "solve/request.hpp"

namespace weft::cli {

Hashes hashes_below(const std::vector<env::Root>& roots, spec::DepTypes types) {
    Hashes hashes;
    for (const auto& node : spec::postorder(env::nodes_of(roots), types)) hashes.insert(node->hash);
    return hashes;
}

std::vector<store::Install> visible_installs(Context& context) {
    const env::Environment* environment = context.environment();
    auto installs = environment ? std::vector<store::Install>() : context.store().all();
    if (environment != nullptr) {
        for (const std::string& hash : hashes_below(env::read_lock(environment->lock_file())))
            std::ranges::move(context.store().with_hash(hash), std::back_inserter(installs));
    }
    sort_installs(installs);
    return installs;
}

void keep_below(const std::vector<env::Root>& roots, std::vector<store::Install>& installs) {
    const Hashes locked = hashes_below(roots);
    std::erase_if(installs, [&](const auto& each) { return !locked.contains(each.node->hash); });
}

std::vector<store::Install> some_installs(Context& context, const spec::Spec& wanted) {
    auto installs = some_installs(context.store(), wanted);
    const env::Environment* environment = context.environment();
    if (environment == nullptr) return installs;
    keep_below(env::read_lock(environment->lock_file()), installs);
    if (!installs.empty()) return installs;
    throw Error(fmt::format("no installed package of the environment {} matches {}",
                            environment->name, wanted.str()),
                "one outside it does: `weft -E` looks there");
}

store::Install one_install(Context& context, const spec::Spec& wanted, const std::string& advice) {
    return only_install(some_installs(context, wanted), wanted, advice);
}

std::vector<store::Install> nearest_installs(Context& context, const spec::Spec& wanted) {
    auto installs = some_installs(context.store(), wanted);
    if (const env::Environment* environment = context.environment()) {
        auto own = installs;
        keep_below(env::read_lock(environment->lock_file()), own);
        if (!own.empty()) return own;
    }
    return installs;
}

store::Install nearest_install(Context& context, const spec::Spec& wanted,
                               const std::string& advice) {
    return only_install(nearest_installs(context, wanted), wanted, advice);
}

std::vector<store::Install> installs_named(Context& context,
                                           const std::vector<std::string>& words) {
    if (words.empty()) return visible_installs(context);
    std::vector<store::Install> installs;
    for (const spec::Spec& wanted : spec::Spec::parse_arguments(words))
        std::ranges::move(nearest_installs(context, wanted), std::back_inserter(installs));
    sort_installs(installs);
    return installs;
}

spec::Spec as_locked(Context& context, spec::Spec written) {
    return solve::expand_toolchains(std::move(written), context.toolchains());
}

std::vector<env::Group> groups_in(Context& context) {
    auto groups = env::groups_of(context.required_environment().manifest, context.scopes());
    for (env::Group& group : groups) {
        for (env::Wanted& wanted : group.specs)
            wanted.spec = as_locked(context, std::move(wanted.spec));
    }
    return groups;
}

std::vector<env::Root> manifest_roots(Context& context, const env::Lock& lock) {
    std::vector<env::Root> roots;
    const env::RootFinder finder(lock.roots);
    for (const env::Group& group : groups_in(context)) {
        for (const env::Wanted& wanted : group.specs) {
            const env::Root* locked = finder.find(group, wanted);
            roots.push_back(locked != nullptr ? *locked : env::Root{wanted.spec, group.name});
        }
    }
    for (const auto& [folder, theirs] : lock.included)
        roots.insert(roots.end(), theirs.begin(), theirs.end());
    return roots;
}

std::vector<env::Root> explicit_roots(const env::Environment& environment,
                                      std::vector<env::Root> roots) {
    const config::Value* specs = environment.manifest.find("specs");
    if (specs == nullptr) return roots;
    for (const config::Value& entry : specs->items) {
        const auto* flag = entry.is(config::Value::Kind::map) ? entry.find("explicit") : nullptr;
        if (flag == nullptr || flag->boolean()) continue;
        const std::string& group = entry.required("group").text();
        std::erase_if(roots, [&](const env::Root& root) { return root.group == group; });
    }
    return roots;
}

}  // namespace weft::cli

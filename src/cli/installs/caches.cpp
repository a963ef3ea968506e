#include "cli/installs/caches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include "base/parallel.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/stage.hpp"
#include "cache/catalog.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/context/workers.hpp"
#include "config/settings.hpp"
#include "store/locks.hpp"

namespace weft::cli {
namespace {

cache::Remote push_remote(const config::Mirror& mirror) {
    if (mirror.push.url.empty())
        throw Error(mirror.origin,
                    fmt::format("the mirror {} has no place to push to", mirror.name));
    return cache::Remote::of(mirror, mirror.push);
}

void leave_out_withheld(Context& context, std::vector<spec::NodePtr>& nodes) {
    if (nodes.empty()) return;
    for (const auto& node : recipe_worker(context).withheld(nodes, build::Worker::Form::binary)) {
        warn(node->name + " may not be redistributed, so only --private pushes it");
        std::erase(nodes, node);
    }
}

}  // namespace

cache::Keyring keyring_of(Context& context) {
    return cache::Keyring(context.keyring_folder());
}

config::Mirror mirror_named(Context& context, const std::string& text) {
    const auto& mirrors = context.mirrors();
    if (const auto named = std::ranges::find(mirrors, text, &config::Mirror::name);
        named != mirrors.end()) {
        return *named;
    }
    // Or a mistyped name would make a folder.
    if (text.find('/') == std::string::npos && text != "." && text != "..") {
        throw Error(fmt::format("no mirror is called '{}'", text),
                    fmt::format("see `weft mirror list`, or write ./{} for a folder", text));
    }
    const config::Connection place{config::mirror_url(text)};
    for (const config::Mirror& mirror : mirrors) {
        if (mirror.push.url == place.url) return mirror;  // for its credentials
    }
    return {without_credentials(text), place, place};
}

void push_to(Context& context, const config::Mirror& mirror, std::vector<spec::NodePtr> nodes,
             PushRequest request) {
    const cache::Remote remote = push_remote(mirror);
    cache::PushOptions& options = request.options;
    if (options.jobs == 0) options.jobs = usable_cpus(context.settings().build_jobs);
    options.scratch = build::choose_stage_root(context.settings().build_stage);

    if (request.is_signed.value_or(remote.is_signed || !request.key.empty())) {
        if (remote.is_registry())
            throw Error("packages in a registry are checked by digest, and cannot be signed");
        const cache::Keyring keyring = keyring_of(context);
        const cache::Key key = keyring.signing_key(request.key);
        options.key = key.fingerprint;
        cache::publish_keys(context.cache_service(), remote, keyring, {key});
    }
    std::erase_if(nodes, [&](const spec::NodePtr& node) {
        return !mirror.push.admits(*node, provides_in(context));
    });
    if (!request.is_private) leave_out_withheld(context, nodes);

    const auto in_use = store::try_lock_to_use(context.store(), nodes);
    if (!in_use)
        throw Error(store::who_changes(context.store(), nodes) +
                    " is removing or replacing one of these packages");
    const auto pushed =
        cache::push(context.cache_service(), remote, nodes, context.store(), options);
    for (const auto& [message, hint] : pushed.failures) print_error("cannot push " + message, hint);
    info(fmt::format(
        "{} pushed to {}{}", plural(pushed.added, "package"), mirror.name,
        pushed.skipped == 0 ? "" : fmt::format(", which had {} already", pushed.skipped)));
    if (request.update_index) update_index_of(context, mirror);
    if (!pushed.failures.empty())
        throw Error(plural(pushed.failures.size(), "package") + " could not be pushed");
}

void update_index_of(Context& context, const config::Mirror& mirror) {
    const std::size_t count = cache::update_index(context.cache_service(), push_remote(mirror));
    cache::Catalog::forget(context.catalog_folder(), cache::Remote::of(mirror, mirror.fetch));
    info(fmt::format("the index of {} lists {}", mirror.name, plural(count, "package")));
}

void autopush(Context& context, const std::vector<spec::NodePtr>& built) {
    if (built.empty()) return;
    for (const config::Mirror& mirror : context.mirrors()) {
        if (!mirror.binary || !mirror.autopush) continue;
        try {
            push_to(context, mirror, built, {.options = {.force = true, .jobs = 0}});
        } catch (const Error& error) {
            warn(fmt::format("cannot push to {}: {}", mirror.name, error.what()));
        }
    }
}

}  // namespace weft::cli

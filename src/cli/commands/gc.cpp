#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/edit.hpp"
#include "cli/environments/environments.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/installed.hpp"
#include "cli/installs/removing.hpp"

namespace weft::cli {
namespace {

std::vector<env::Root> roots_to_keep(const env::Environment& environment) {
    return explicit_roots(environment, env::read_lock(environment.lock_file()));
}

// The nodes that stay, with what they need.
std::vector<spec::NodePtr> anchors(Context& context, const std::vector<store::Install>& installs,
                                   const std::vector<std::string>& spared, bool only_those) {
    const env::Environment* active = context.environment();
    std::vector<env::Root> roots = active ? roots_to_keep(*active) : std::vector<env::Root>();
    for (const std::string& name : spared)
        std::ranges::move(roots_to_keep(find_environment(context, name)),
                          std::back_inserter(roots));
    std::vector<spec::NodePtr> nodes = env::nodes_of(roots);
    if (only_those) return nodes;

    const Hashes within = active ? hashes_below(env::read_lock(active->lock_file())) : Hashes();
    for (const store::Install& install : installs) {
        if (active ? !within.contains(install.node->hash) : install.is_explicit)
            nodes.push_back(install.node);
    }
    return nodes;
}

// Environments that are not named on the line keep nothing, as in Spack, but that is no secret.
void warn_of_environments(Context& context, const std::vector<store::Install>& doomed,
                          spec::DepTypes types, bool only_spared) {
    for (const std::string& name : environment_names(environments_root(context))) {
        Hashes needed;
        try {
            needed = hashes_below(roots_to_keep(find_environment(context, name)), types);
        } catch (const Error& fault) {
            warn(fmt::format("cannot tell what the environment {} needs: {}", name, fault.what()));
        }
        std::vector<std::string> lost;
        for (const store::Install& each : doomed) {
            if (!each.node->external && needed.contains(each.node->hash))
                lost.push_back(each.node->name);
        }
        if (lost.empty()) continue;
        std::string advice;
        if (only_spared) {
            advice = fmt::format("; gc keeps that with -e {}", name);
        } else if (context.environment() == nullptr) {
            advice = fmt::format("; gc keeps that after `weft -e {} install`", name);
        }
        warn(fmt::format("the environment {} needs {}{}", name, join(lost, ", "), advice));
    }
}

int run_gc(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::vector<std::string> spared;
    bool spare_named = false;
    bool keep_tools = false;
    bool yes = false;
    args.example("weft gc -y --except-environment mpi");
    args.flag("-E,--except-any-environment", spare_named,
              "keep only what the named environments and the active one need");
    args.option("-e,--except-environment", "ENV", spared, "keep only what these need");
    args.flag("-b,--keep-build-dependencies", keep_tools, "keep what was needed to build, too");
    args.flag("-y,--yes-to-all", yes, "do not ask");
    args.positional("INSTALLED_SPEC", words, "remove only what matches one of these");
    args.parse();

    const bool only_spared = spare_named || !spared.empty();
    if (spare_named)
        std::ranges::move(environment_names(environments_root(context)),
                          std::back_inserter(spared));
    const spec::DepTypes types = keep_tools ? needed_to_run | spec::dep::build : needed_to_run;
    const auto filters = spec::Spec::parse_arguments(words);
    const Unused unused = [&](std::vector<spec::NodePtr> staying) {
        auto installs = context.store().all();
        std::ranges::move(anchors(context, installs, spared, only_spared),
                          std::back_inserter(staying));
        Hashes kept;
        for (const auto& node : spec::postorder(staying, types)) kept.insert(node->hash);
        std::erase_if(installs, [&](const store::Install& install) {
            const auto matches = [&](const spec::Spec& each) {
                return install.node->satisfies(each, provides_in(context));
            };
            return install.is_upstream || kept.contains(install.node->hash) ||
                   (!filters.empty() && std::ranges::none_of(filters, matches));
        });
        return installs;
    };

    const bool was_interrupted = !context.store().sweep().empty();
    auto doomed = unused({});
    const auto busy = keep_those_in_use(context.store(), nodes_of(doomed));
    if (!busy.empty()) doomed = unused(busy);
    if (!doomed.empty()) {
        warn_of_environments(context, doomed, types, only_spared);
        if (!yes) confirm_uninstalling(doomed);
        remove_unused(context, nodes_of(doomed), unused);
    } else {
        info(busy.empty() ? "nothing is unused" : "nothing else is unused");
        if (!was_interrupted) return 0;
    }
    if (context.environment() != nullptr) EnvironmentEdit(context).finish();
    context.store().sweep();
    return 0;
}

}  // namespace

extern const Command gc_command{"gc", "uninstall what nothing needs any more", run_gc};

}  // namespace weft::cli

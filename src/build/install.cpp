#include "build/install.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/develop.hpp"
#include "build/display.hpp"
#include "build/replacements.hpp"
#include "build/scheduler.hpp"
#include "build/slurm/executor.hpp"
#include "build/stage.hpp"
#include "build/tracer.hpp"
#include "store/locks.hpp"
#include "store/receipt.hpp"

namespace weft::build {
namespace {

FileLock lock_to_use(const store::Store& store, const std::vector<spec::NodePtr>& nodes,
                     Timeline* timeline) {
    std::optional<Timeline::Span> wait;
    while (true) {
        if (auto lock = store::try_lock_to_use(store, nodes)) return std::move(*lock);
        if (!wait) {
            const std::string waiting = waiting_phase + store::who_changes(store, nodes);
            wait.emplace(timeline, waiting);
            info(waiting + " to finish an uninstall or a rebuild");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

bool holds(const std::vector<spec::NodePtr>& nodes, const spec::Node& node) {
    return std::ranges::any_of(nodes, [&](const auto& each) { return each->hash == node.hash; });
}

std::string names(const std::vector<spec::NodePtr>& nodes) {
    std::vector<std::string_view> list;
    list.reserve(nodes.size());
    for (const auto& node : nodes) list.emplace_back(node->name);
    return join(list, ", ");
}

// The installs to build again. Nobody may build on one meanwhile.
std::vector<spec::NodePtr> to_replace(const std::vector<spec::NodePtr>& roots,
                                      const store::Store& store, const InstallOptions& options,
                                      FileLock& in_use) {
    auto nodes = outdated_installs(roots, store);
    for (const auto& root : roots) {
        if (!options.overwrite || root->external || !store.has(*root)) continue;
        if (store.is_upstream(*root))
            throw Error(root->name + " belongs to an upstream, which weft never changes");
        if (!holds(nodes, *root)) nodes.push_back(root);
    }
    std::erase_if(nodes, [&](const spec::NodePtr& node) {
        return options.scope == (holds(roots, *node) ? Scope::dependencies : Scope::packages);
    });
    for (const auto& node : nodes) {
        std::ignore =
            store::read_receipt(store.metadata(*node), node);  // it refuses a newer format
        if (store::try_lock_to_replace(in_use, *node)) continue;
        throw Error(fmt::format("{} is using {}, which must be built again",
                                store::who_uses(store, {node}), node->name),
                    "try again when it has finished");
    }
    return nodes;
}

// The point of these is their builds.
std::set<std::string> wanted_from_source(const std::vector<spec::NodePtr>& roots,
                                         const std::vector<spec::NodePtr>& replaced,
                                         const InstallOptions& options) {
    std::set<std::string> hashes = options.local.tested;
    if (options.repairs) return hashes;
    for (const auto& node : replaced) hashes.insert(node->hash);
    if (options.stop.before.empty() && options.stop.after.empty()) return hashes;
    for (const auto& root : roots) hashes.insert(root->hash);
    return hashes;
}

Plan plan_for(const std::vector<spec::NodePtr>& roots, const std::vector<spec::NodePtr>& replaced,
              const store::Store& store, const InstallOptions& options, Binaries& binaries) {
    const auto stays = [&](const spec::Node& node) {
        return !holds(replaced, node) && store.has(node);
    };
    auto plan = binaries.plan(
        [&](const Cached& cached) { return make_plan(roots, stays, options.scope, cached); });
    for (auto& step : plan) {
        step.is_explicit &= !options.implicit.contains(step.node->hash);
        step.keeps_prefix = options.keep_prefix;
        step.replaces = holds(replaced, *step.node);
        if (!step.replaces) continue;
        for (const auto& old : store.with_hash(step.node->hash))
            step.is_explicit |= old.is_explicit;
    }
    return plan;
}

}  // namespace

void install(const std::vector<spec::NodePtr>& roots, store::Store& store, const Worker& worker,
             const InstallOptions& options) {
    require_plain_path(store.root(), "config:install_tree:root");
    const auto involved = spec::postorder(roots);
    auto in_use = lock_to_use(store, involved, options.timeline);
    std::optional<Timeline::Span> planning(std::in_place, options.timeline, "plan");
    recover_replaced(involved, store);
    const auto replaced = to_replace(roots, store, options, in_use);
    Binaries binaries(options.binaries, roots, wanted_from_source(roots, replaced, options),
                      options.local.stage_roots);
    const Plan plan = plan_for(roots, replaced, store, options, binaries);

    const Inspector inspector(plan, store, options.inspector);
    inspector.inspect_externals();

    std::vector<spec::NodePtr> to_build;
    std::vector<spec::NodePtr> to_fill;
    for (const auto& step : plan) {
        if (step.action != Step::Action::keep) store.open_for_writing();
        if (step.action == Step::Action::build) to_build.push_back(step.node);
        if (step.fills_prefix()) to_fill.push_back(step.node);
    }
    store.require_room(to_fill);
    inspector.record_externals();
    const Replacements replacements(replaced, store);
    LocalOptions local = options.local;
    for (const auto& root : roots) local.stops[root->hash] = options.stop;
    std::unique_ptr<Executor> executor;
    if (options.slurm && !to_build.empty()) {
        executor = std::make_unique<slurm::SlurmExecutor>(plan, to_build, worker, store, options,
                                                          std::move(local));
    } else {
        executor =
            std::make_unique<LocalExecutor>(to_build, worker, store, inspector, std::move(local));
    }

    planning.reset();

    const Interrupts interrupts;
    Outcome outcome;
    {
        const Timeline::Span span(options.timeline, "install");
        Display display(plan, store, options.verbose, options.shows_failed_logs);
        std::optional<Tracer> tracer;
        if (options.timeline != nullptr)
            tracer.emplace(*options.timeline, plan, *executor, display);
        Observer& observer = tracer ? static_cast<Observer&>(*tracer) : display;
        outcome =
            carry_out(plan, store, *executor, History(store.root(), options.upstreams), observer,
                      interrupts, options.fail_fast,
                      [&](const spec::NodePtr& node) { return binaries.unpack(node, store); });
    }
    executor.reset();  // it cancels its jobs, before a signal that was held back ends weft
    std::erase_if(to_build, [&](const spec::NodePtr& node) {
        return holds(outcome.failed, *node) || holds(outcome.dropped, *node) ||
               !binaries.may_be_shared(*node);
    });
    if (options.built != nullptr) *options.built = to_build;
    if (interrupts.came()) {
        print_error(fmt::format("interrupted, with {} left to build",
                                plural(outcome.failed.size() + outcome.dropped.size(), "package")),
                    "the same command goes on from here");
    } else if (!outcome.failed.empty()) {
        auto message = "failed to install " + names(outcome.failed);
        if (!outcome.dropped.empty()) message += "; not built: " + names(outcome.dropped);
        throw Error(message);
    }
}

}  // namespace weft::build

#include "build/install.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/develop.hpp"
#include "build/scheduler.hpp"
#include "build/stage.hpp"
#include "store/locks.hpp"

namespace weft::build {
namespace {

FileLock lock_to_use(const store::Store& store, const std::vector<spec::NodePtr>& nodes) {
    for (bool told = false;; told = true) {
        if (auto lock = store::try_lock_to_use(store, nodes)) return std::move(*lock);
        if (!told) info("waiting for an uninstall to finish");
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

std::string names(const std::vector<spec::NodePtr>& nodes) {
    std::vector<std::string_view> list;
    list.reserve(nodes.size());
    for (const auto& node : nodes) list.emplace_back(node->name);
    return join(list, ", ");
}

}  // namespace

void install(const std::vector<spec::NodePtr>& roots, store::Store& store, const Worker& worker,
             const InstallOptions& options) {
    require_plain_path(store.root(), "config:install_tree:root");
    remove_outdated(roots, store);
    const auto in_use = lock_to_use(store, spec::postorder(roots));
    auto plan = make_plan(
        roots, [&](const spec::Node& node) { return store.has(node); }, options.scope);
    for (auto& step : plan) step.is_explicit &= !options.implicit.contains(step.node->hash);

    const Inspector inspector(plan, store, options.inspector);
    inspector.inspect_externals();

    std::vector<spec::NodePtr> to_build;
    for (const auto& step : plan) {
        if (step.action != Step::Action::keep) store.open_for_writing();
        if (step.action == Step::Action::build) to_build.push_back(step.node);
    }
    store.require_room(to_build);
    inspector.record_externals();
    LocalExecutor executor(to_build, worker, store, inspector, options.local);

    const Interrupts interrupts;
    Outcome outcome;
    {
        Display display(plan, store, options.verbose);
        outcome = carry_out(plan, store, executor, display, interrupts, options.fail_fast);
    }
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

int default_jobs(int ceiling) {
    cpu_set_t cpus;
    const bool known = ::sched_getaffinity(0, sizeof cpus, &cpus) == 0;
    return known ? std::min(CPU_COUNT(&cpus), ceiling) : ceiling;
}

}  // namespace weft::build

#include "build/slurm/job.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "build/replacements.hpp"
#include "build/scheduler.hpp"
#include "build/shared_files.hpp"
#include "store/locks.hpp"

namespace weft::build::slurm {
namespace {

constexpr std::chrono::milliseconds between_copies(500);  // of the logs
constexpr int signal_lag_ms = 500;

std::string this_job() {
    return fmt::format("job {} on {}", get_env("SLURM_JOB_ID").value_or("?"),
                       get_env("SLURMD_NODENAME").value_or("?"));
}

// Builds go on without a journal: their verdict is in the store too.
void try_append(const fs::path& file, std::string_view text) {
    try {
        append_to(file, text);
    } catch (const Error& error) {
        warn(error.what());
    }
}

// All that the kernel's killer of large processes leaves behind.
bool smells_of_memory(const Failure& failure) {
    const std::string text = failure.message + failure.excerpt;
    return text.find("Killed") != std::string::npos || text.find("signal 9") != std::string::npos;
}

class Journal final : public Observer {
public:
    Journal(const JobFolder& folder, const Plan& plan, const Interrupts& interrupts)
        : folder_(folder), plan_(plan), interrupts_(interrupts) {}
    ~Journal() override {
        lines_ += journal_line({});
        flush();
    }

    void update(std::size_t step, const News& news) override {
        if (plan_[step].action != Step::Action::build) return;
        const auto [build, is_new] = builds_.try_emplace(step);
        if (is_new) Fd(::creat(folder_.log(*plan_[step].node).c_str(), 0666)).close();
        build->second.output += news.output;
        build->second.stopped = news.stopped;

        News told{.notes = news.notes, .warnings = news.warnings};
        for (const auto& phase : news.phases) {
            if (std::exchange(build->second.phase, phase) != phase) told.phases.push_back(phase);
        }
        if (told.phases.size() + told.notes.size() + told.warnings.size() > 0) tell(step, told);
    }

    void pause(std::size_t /*step*/) override {}

    void succeeded(std::size_t step) override {
        if (plan_[step].action == Step::Action::build) tell(step, {.done = true});
    }

    // Slurm ends a job by signalling all of its processes, and a compiler may be the first to hear.
    // That is no verdict on the build.
    void failed(std::size_t step, const Failure& failure) override {
        pollfd watched{interrupts_.poll_fd(), POLLIN, 0};
        if (::poll(&watched, 1, signal_lag_ms) > 0) return;
        Failure told = failure;
        told.excerpt += "  in Slurm " + this_job();
        if (!failure.log.empty()) {
            told.excerpt += ", with the stage " + failure.log.parent_path().string();
            told.log = folder_.log(*plan_[step].node);
        }
        told.excerpt += '\n';
        if (told.hint.empty() && smells_of_memory(failure))
            told.hint = std::string("if it ran out of memory, ") + memory_advice;
        tell(step, {.done = true, .failure = told});
    }

    void dropped(std::size_t step, std::string_view /*why*/) override {
        const auto build = builds_.find(step);
        if (build == builds_.end() || build->second.stopped.empty()) return;
        tell(step, {.done = true, .stopped = build->second.stopped + ", by " + this_job()});
    }

    void draw(std::optional<double> /*seconds_left*/) override {
        if (!lines_.empty() || std::chrono::steady_clock::now() >= next_copy_) flush();
    }

private:
    struct Build {
        std::string phase;
        std::string output;  // that its log lacks
        std::string stopped;
    };

    void tell(std::size_t step, const News& news) {
        lines_ += journal_line({plan_[step].node->hash, news});
    }

    // The logs first, so that whoever reads a verdict finds them whole.
    void flush() {
        next_copy_ = std::chrono::steady_clock::now() + between_copies;
        for (auto& [step, build] : builds_) {
            if (!build.output.empty())
                try_append(folder_.log(*plan_[step].node), std::exchange(build.output, {}));
        }
        if (!lines_.empty()) try_append(folder_.journal(), std::exchange(lines_, {}));
    }

    const JobFolder& folder_;
    const Plan& plan_;
    const Interrupts& interrupts_;
    std::map<std::size_t, Build> builds_;
    std::string lines_;  // that the journal lacks
    std::chrono::steady_clock::time_point next_copy_;
};

const Order::Item* item_of(const Order& order, const spec::Node& node) {
    const auto item = std::ranges::find(order.items, node.hash, &Order::Item::hash);
    return item == order.items.end() ? nullptr : &*item;
}

// An ordered node is a build even if it is there by now, so that it gets its verdict.
Plan plan_of(const Order& order, const std::vector<spec::NodePtr>& nodes,
             const store::Store& store) {
    const auto stays = [&](const spec::Node& node) {
        return item_of(order, node) == nullptr && has_by_now(store, node);
    };
    Plan plan = make_plan(nodes, stays, Scope::packages);
    for (Step& step : plan) {
        const Order::Item* item = item_of(order, *step.node);
        if (item == nullptr) continue;
        step.is_explicit = item->is_explicit;
        step.replaces = item->replaces && store.has(*step.node);
        step.keeps_prefix = order.keep_prefix;
    }
    return plan;
}

void obey(const Order& order, LocalOptions& local) {
    local.jobs = order.jobs;
    local.dirty = order.dirty;
    local.insists_on_sandbox = order.sandbox;
    local.keep_stage = order.keep_stage;
    local.restage = order.restage;
    for (const Order::Item& item : order.items) {
        local.stops[item.hash] = item.stop;
        if (item.is_tested) local.tested.insert(item.hash);
    }
    local.fetching.require_checksum = order.require_checksum;
    // The login node has brought everything, and this one may have no network.
    local.fetching.places = {.cache = local.fetching.places.cache,
                             .mirrors = {order.mirror},
                             .distribution = false,
                             .offline = true};
}

}  // namespace

bool run_job(const JobFolder& folder, const Order& order, store::Store& store, const Worker& worker,
             InstallOptions options) {
    if (store.root() != order.store) {
        throw Error(fmt::format("the store is {} here, and {} on the login node",
                                store.root().string(), order.store.string()),
                    "config:install_tree:root must be the same on all nodes");
    }
    const auto nodes = folder.read_nodes(order);
    recover_replaced(nodes, store);
    const Plan plan = plan_of(order, nodes, store);
    std::vector<spec::NodePtr> used;
    std::vector<spec::NodePtr> replaced;
    for (const Step& step : plan) (step.replaces ? replaced : used).push_back(step.node);

    obey(order, options.local);
    options.inspector.allow_missing = order.allow_missing;
    const Inspector inspector(plan, store, options.inspector);
    store.open_for_writing();
    const Replacements replacements(replaced, store);
    LocalExecutor executor(nodes, worker, store, inspector, std::move(options.local));
    const Interrupts interrupts;
    Journal journal(folder, plan, interrupts);
    // In case the submitter is gone; not waited for, since the submitter may hold it alone. It goes
    // before the journal's last verdict, after which the user's next command may want it.
    const auto in_use = store::try_lock_to_use(store, used);
    return carry_out(plan, store, executor, History(store.root(), options.upstreams), journal,
                     interrupts, false)
        .failed.empty();
}

void fail_job(const JobFolder& folder, const Order& order, const Error& error) {
    const Failure failure{error.what(), error.hint(), fmt::format("  in Slurm {}\n", this_job())};
    std::string lines;
    for (const Order::Item& item : order.items)
        lines += journal_line({item.hash, {.done = true, .failure = failure}});
    try_append(folder.journal(), lines + journal_line({}));
}

}  // namespace weft::build::slurm

#include "build/scheduler.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "build/pace.hpp"
#include "build/shared_files.hpp"
#include "store/locks.hpp"
#include "store/replacing.hpp"
#include "store/unfinished.hpp"

namespace weft::build {
namespace {

constexpr int tick_ms = 100;  // for the display, and for locks, which cannot be polled
constexpr int max_downloads = 4;
constexpr int max_unpacked_ahead = 128;  // each holds a lock, and so a descriptor

enum class State : std::uint8_t {
    unfetched,
    fetching,
    ready,
    building,  // or unpacking
    unpacked,
    delegated,
    installed,
    lost,
};

// Every try of a lock is a request to a file server, and many hosts may wait for the same builds.
// So the pause between tries is a twentieth of the wait so far, up to two seconds.
class Patience {
public:
    [[nodiscard]] bool may_try() const { return Clock::now() >= next_; }
    void refused() {
        const auto now = Clock::now();
        if (!since_) since_ = now;
        next_ = now + std::min<Clock::duration>((now - *since_) / 20, std::chrono::seconds(2));
    }

private:
    using Clock = std::chrono::steady_clock;

    std::optional<Clock::time_point> since_;
    Clock::time_point next_;
};

struct Progress {
    State state = State::ready;
    std::size_t cause = 0;         // when lost: the step that failed
    std::optional<FileLock> lock;  // declared before the task, so released after it ends
    std::unique_ptr<Task> task;
    Patience patience;
    bool is_doubted = false;  // the index has been told that it is being replaced

    [[nodiscard]] bool is_over() const { return state == State::installed || state == State::lost; }
};

class Scheduler {
public:
    Scheduler(const Plan& plan, store::Store& store, Executor& executor, const History& history,
              Observer& display, const Unpack& unpack)
        : plan_(plan),
          store_(store),
          executor_(executor),
          unpack_(unpack),
          display_(display),
          steps_(plan.size()),
          pace_(plan, history, executor.slots()),
          by_urgency_(pace_.order()) {
        for (std::size_t i = 0; i < plan.size(); ++i) {
            if (plan[i].action == Step::Action::build) steps_[i].state = State::unfetched;
        }
    }

    Outcome run(const Interrupts& interrupts, bool fail_fast) {
        const auto must_stop = [&] {
            return is_hopeless_ || (fail_fast && !outcome_.failed.empty());
        };
        // Ctrl-C also kills the downloads, which is no failure of theirs: so it is looked at first.
        while (!interrupts.came()) {
            for (const auto i : by_urgency_) guarded(i, [&] { follow(i); });
            out_of_room_ = false;
            downloads_ = std::ranges::count(steps_, State::fetching, &Progress::state);
            locks_held_ = std::ranges::count_if(
                steps_, [](const Progress& step) { return step.lock.has_value(); });
            for (const auto i : by_urgency_) {
                if (!must_stop()) guarded(i, [&] { start(i); });
            }
            if (must_stop() || std::ranges::all_of(steps_, &Progress::is_over)) break;
            display_.draw(pace_.seconds_left());
            wait(interrupts);
        }
        stop();
        return std::move(outcome_);
    }

private:
    // What goes wrong with one package, a full disk say, is that package's failure.
    void guarded(std::size_t i, const auto& work) {
        try {
            work();
        } catch (const Error& error) {
            fail(i, {error.what(), error.hint()});
        } catch (const std::system_error& error) {
            fail(i, {error.what()});
        }
    }

    void follow(std::size_t i) {
        auto& step = steps_[i];
        if (!step.task) return;
        const auto news = step.task->advance();
        display_.update(i, news);
        if (news.failure) return fail(i, *news.failure);
        if (!news.done) return;
        if (!news.stopped.empty()) {
            step.cause = i;
            return drop(i, news.stopped);
        }
        step.task.reset();
        if (step.state == State::fetching) {
            step.state = State::ready;
            display_.pause(i);
        } else if (step.state == State::delegated) {
            store_.keep(plan_[i].node, plan_[i].is_explicit);
            succeed(i);
        } else if (plan_[i].action == Step::Action::unpack) {
            step.state = State::unpacked;
        } else {
            store_.add(plan_[i].node, plan_[i].is_explicit);
            succeed(i, news.usage);
        }
    }

    void start(std::size_t i) {
        auto& step = steps_[i];
        if (step.is_over() || step.state == State::building) return;
        bool has_dependencies = true;
        for (const auto need : plan_[i].needs) {
            if (steps_[need].state == State::lost) {
                step.cause = steps_[need].cause;
                return drop(i, fmt::format("skipped: {} failed", plan_[step.cause].node->name));
            }
            has_dependencies &= steps_[need].state == State::installed;
        }
        if (step.state == State::unfetched) try_fetch(i);
        const bool may_go_ahead =
            plan_[i].action == Step::Action::unpack && locks_held_ < max_unpacked_ahead;
        if (step.state == State::ready && (has_dependencies || may_go_ahead) && !try_delegate(i))
            try_make(i);
        if (step.state == State::unpacked && has_dependencies) {
            store_.add(plan_[i].node, plan_[i].is_explicit);
            succeed(i);
        }
    }

    bool try_delegate(std::size_t i) {
        auto& step = steps_[i];
        if (plan_[i].action == Step::Action::build) step.task = executor_.delegate(plan_[i].node);
        if (!step.task) return false;
        step.state = State::delegated;
        pace_.began(i);
        return true;
    }

    void try_fetch(std::size_t i) {
        if (downloads_ >= max_downloads) return;
        auto& step = steps_[i];
        step.task = executor_.fetch(plan_[i].node);
        step.state = step.task ? State::fetching : State::ready;
        if (!step.task) return;
        ++downloads_;
        display_.update(i, {.phases = {"fetch"}});
    }

    void try_make(std::size_t i) {
        const auto& [node, action, is_explicit, needs, replaces, keeps_prefix] = plan_[i];
        auto& step = steps_[i];
        if (action == Step::Action::build && out_of_room_) return;

        if (action != Step::Action::keep) {
            if (!step.patience.may_try()) return;
            step.lock = store::try_lock_to_make(store_, *node);
            if (!step.lock) {
                step.patience.refused();
                return display_.update(
                    i, {.phases = {waiting_phase + store::who_makes(store_, *node)}});
            }
            display_.pause(i);
        }
        if (action == Step::Action::keep || (!replaces && has_by_now(store_, *node))) {
            store_.keep(node, is_explicit);
            return succeed(i);
        }
        if (action == Step::Action::record) {
            store_.add(node, is_explicit);
            return succeed(i);
        }

        if (!replaces) {
            store_.remove(node);  // what a killed build left
        } else if (!std::exchange(step.is_doubted, true)) {
            store_.begin_replacing(node);
        }
        step.state = State::building;
        if (action == Step::Action::unpack) {
            step.task = unpack_(node);
            ++locks_held_;
            return display_.update(i, {.phases = {"fetch"}});
        }
        step.task = executor_.try_build(node, *step.lock);
        if (step.task) {
            pace_.began(i);
            return display_.update(i, {.phases = {"start"}});
        }
        step.state = State::ready;
        step.lock.reset();  // another weft may have room
        out_of_room_ = true;
    }

    void succeed(std::size_t i, const std::optional<Usage>& usage = {}) {
        steps_[i].state = State::installed;
        steps_[i].lock.reset();
        pace_.ended(i, usage);
        display_.succeeded(i);
    }

    void fail(std::size_t i, const Failure& failure) {
        steps_[i].cause = i;
        is_hopeless_ |= failure.stops_all;
        display_.failed(i, failure);
        outcome_.failed.push_back(plan_[i].node);
        abandon(i);
    }

    void drop(std::size_t i, std::string_view why) {
        display_.dropped(i, why);
        if (plan_[i].fills_prefix()) outcome_.dropped.push_back(plan_[i].node);
        abandon(i);
    }

    void abandon(std::size_t i) {
        auto& step = steps_[i];
        step.task.reset();
        try {
            if (step.state == State::building || step.state == State::unpacked) undo(plan_[i]);
        } catch (const std::runtime_error& error) {
            display_.update(i, {.warnings = {error.what()}});
            display_.pause(i);
        }
        pace_.ended(i);
        step.state = State::lost;
        step.lock.reset();
    }

    void undo(const Step& step) {
        if (step.replaces) {
            store_.replacement(*step.node).settle();
        } else if (!step.keeps_prefix) {
            return store_.remove(step.node);
        }
        store::note_finished(store_.root(), step.node->hash);
    }

    void stop() {
        for (auto& step : steps_) {
            if (step.task) step.task->stop();
        }
        for (const auto i : by_urgency_) {
            if (steps_[i].is_over()) continue;
            const auto state = steps_[i].state;
            drop(i, state == State::building || state == State::delegated ? "stopped" : "");
        }
    }

    void wait(const Interrupts& interrupts) const {
        std::vector<pollfd> watched{{interrupts.poll_fd(), POLLIN, 0}};
        if (out_of_room_) watched.push_back({executor_.room_fd(), POLLIN, 0});
        for (const auto& step : steps_) {
            // poll refuses more entries than a process may have descriptors, even empty ones.
            if (step.task && step.task->poll_fd() >= 0)
                watched.push_back({step.task->poll_fd(), POLLIN, 0});
        }
        ::poll(watched.data(), watched.size(), tick_ms);
    }

    const Plan& plan_;
    store::Store& store_;
    Executor& executor_;
    const Unpack& unpack_;
    Observer& display_;
    std::vector<Progress> steps_;
    Pace pace_;
    std::vector<std::size_t> by_urgency_;
    std::ptrdiff_t downloads_ = 0;
    std::ptrdiff_t locks_held_ = 0;
    bool out_of_room_ = false;
    bool is_hopeless_ = false;
    Outcome outcome_;
};

}  // namespace

Outcome carry_out(const Plan& plan, store::Store& store, Executor& executor, const History& history,
                  Observer& display, const Interrupts& interrupts, bool fail_fast,
                  const Unpack& unpack) {
    return Scheduler(plan, store, executor, history, display, unpack).run(interrupts, fail_fast);
}

}  // namespace weft::build

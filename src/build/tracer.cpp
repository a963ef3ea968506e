#include "build/tracer.hpp"

#include <algorithm>
#include <array>

#include "base/showing.hpp"
#include "spec/format.hpp"

namespace weft::build {

Tracer::Tracer(Timeline& timeline, const Plan& plan, const Executor& executor, Observer& next)
    : timeline_(timeline), plan_(plan), executor_(executor), next_(next), rows_(plan.size()) {
    count_slots();
}

Tracer::~Tracer() {  // NOLINT(bugprone-exception-escape)
    count_slots();
}

void Tracer::update(std::size_t step, const News& news) {
    Row& row = rows_[step];
    for (const auto& phase : news.phases) {
        if (phase != row.phase) enter(step, phase);
    }
    if (news.usage) row.results["cpu_seconds"] = news.usage->cpu_seconds;
    const auto is_there = [&](std::size_t need) { return rows_[need].is_installed; };
    if (row.work == Work::cache && news.done && !news.failure &&
        !std::ranges::all_of(plan_[step].needs, is_there))
        enter(step, "await dependencies");
    next_.update(step, news);
}

void Tracer::pause(std::size_t step) {
    end_work(rows_[step]);
    next_.pause(step);
}

void Tracer::succeeded(std::size_t step) {
    rows_[step].is_installed = true;
    if (rows_[step].work != Work::none || plan_[step].fills_prefix()) conclude(step, "installed");
    next_.succeeded(step);
}

void Tracer::failed(std::size_t step, const Failure& failure) {
    conclude(step, "failed", failure.message);
    next_.failed(step, failure);
}

void Tracer::dropped(std::size_t step, std::string_view why) {
    if (rows_[step].work != Work::none || (plan_[step].fills_prefix() && !why.empty()))
        conclude(step, "abandoned", why);
    next_.dropped(step, why);
}

void Tracer::draw(std::optional<double> seconds_left) {
    count_slots();
    next_.draw(seconds_left);
}

Tracer::Work Tracer::work_in(std::size_t step, std::string_view phase) const {
    if (phase.starts_with(waiting_phase)) return Work::wait;
    if (phase == queued_phase) return Work::queue;
    if (plan_[step].action == Step::Action::unpack) return Work::cache;
    // A recipe may give a phase of its own that name.
    return phase == "fetch" && rows_[step].work != Work::build ? Work::download : Work::build;
}

Timeline::Details Tracer::identity(std::size_t step) const {
    const spec::Node& node = *plan_[step].node;
    return {{"package", node.name},
            {"hash", node.hash},
            {"spec", fit_to_show(spec::format(node, spec::display_format))}};
}

// Made when first needed, so that the tracks fall in the order of the work.
Timeline::Track Tracer::track_of(std::size_t step) {
    auto& track = rows_[step].track;
    if (!track) track = timeline_.add_track(spec::format(*plan_[step].node, spec::short_format));
    return *track;
}

void Tracer::enter(std::size_t step, const std::string& phase) {
    Row& row = rows_[step];
    const Work work = work_in(step, phase);
    // A build that unpacks does so from its start, but says so only when it is next asked.
    const bool is_told_late = row.phase == "start" && phase == "unpack";
    if (work != row.work || work == Work::wait) begin_work(step, work, phase);
    end_phase(row);
    row.phase = phase;
    if (phase == "start") row.started = timeline_.now();
    if ((work != Work::build && work != Work::cache) || phase == "start") return;
    timeline_.begin(track_of(step), "phase", phase, {},
                    is_told_late ? std::optional(row.started) : std::nullopt);
    row.is_phase_open = true;
}

void Tracer::begin_work(std::size_t step, Work work, const std::string& phase) {
    constexpr std::array categories{"", "download", "wait", "queue", "cache", "build"};  // as Work
    const std::string category = categories.at(static_cast<std::size_t>(work));
    const std::string name =
        work == Work::wait || work == Work::queue ? phase : category + " " + plan_[step].node->name;
    Row& row = rows_[step];
    end_work(row);
    row.work = work;
    timeline_.begin(track_of(step), category, name, identity(step));
}

void Tracer::end_phase(Row& row) {
    if (std::exchange(row.is_phase_open, false)) timeline_.end(row.track.value());
    row.phase.clear();
}

void Tracer::end_work(Row& row) {
    end_phase(row);
    if (std::exchange(row.work, Work::none) != Work::none)
        timeline_.end(row.track.value(), std::exchange(row.results, {}));
}

// With no work under way, another weft installed it, or it never started.
void Tracer::conclude(std::size_t step, const std::string& result, std::string_view reason) {
    Row& row = rows_[step];
    row.results["result"] = result;
    // Further lines quote commands and recipes, and a trace is made to be passed on.
    if (!reason.empty()) row.results["reason"] = fit_to_show(reason.substr(0, reason.find('\n')));
    if (row.work != Work::none) return end_work(row);
    row.results.merge(identity(step));
    timeline_.mark(track_of(step), result, std::exchange(row.results, {}));
}

void Tracer::count_slots() {
    const auto busy = executor_.busy_slots();
    if (busy && busy != busy_slots_)
        timeline_.count("job slots", {{"in use", static_cast<double>(*busy)}});
    busy_slots_ = busy;
}

}  // namespace weft::build

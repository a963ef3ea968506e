#include "build/pace.hpp"

#include <algorithm>
#include <utility>

#include "build/develop.hpp"

namespace weft::build {

Pace::Pace(const Plan& plan, History history, Slots slots)
    : plan_(plan),
      history_(std::move(history)),
      slots_(slots),
      expected_(expect(plan, history_)),
      recorded_(std::count(expected_.is_recorded.begin(), expected_.is_recorded.end(), true)),
      guessed_(std::ranges::count(plan, Step::Action::build, &Step::action) - recorded_) {}

std::vector<std::size_t> Pace::order() const {
    return by_urgency(plan_, expected_.work, slots_);
}

void Pace::began(std::size_t step) {
    catch_up();
    running_[step] = {};
}

void Pace::ended(std::size_t step, const std::optional<Usage>& usage) {
    if (plan_[step].action != Step::Action::build) return;
    catch_up();
    expected_.work[step] = {};
    --(expected_.is_recorded[step] ? recorded_ : guessed_);
    const auto build = running_.extract(step);
    // A developer's build does only what has changed.
    if (!build || !usage || develop_folder(*plan_[step].node)) return;
    const double seconds = std::max(0.0, build.mapped().seconds - usage->seconds_waited);
    history_.record(*plan_[step].node, {seconds, usage->cpu_seconds, build.mapped().slots()});
}

std::optional<double> Pace::seconds_left() {
    if (recorded_ == 0 || recorded_ < guessed_) return {};
    if (Clock::now() < next_estimate_) return estimate_;
    next_estimate_ = Clock::now() + std::chrono::seconds(1);
    catch_up();
    auto work = expected_.work;
    for (const auto& [step, build] : running_)
        work[step] = work[step].after(build.seconds, build.slots());
    return estimate_ = forecast(plan_, work, slots_).seconds;
}

void Pace::catch_up() {
    const auto now = Clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(counted_until_, now);
    for (auto& [step, build] : running_) {
        const double share = slots_.hosts * slots_.each / static_cast<double>(running_.size());
        build.seconds += passed.count();
        build.slot_seconds += passed.count() * std::clamp<double>(share, 1, slots_.each);
    }
}

}  // namespace weft::build

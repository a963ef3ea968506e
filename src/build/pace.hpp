// An install against the clock: times its builds for the history, and says how long the rest will
// take.
#pragma once

#include <chrono>
#include <map>

#include "build/executor.hpp"
#include "build/history.hpp"

namespace weft::build {

class Pace {
public:
    Pace(const Plan& plan, History history, Slots slots);

    [[nodiscard]] std::vector<std::size_t> order() const;  // the most urgent step first

    void began(std::size_t step);
    // With the usage of a build that succeeded, which is then recorded.
    void ended(std::size_t step, const std::optional<Usage>& usage = {});

    // Nothing while most of the builds to come have no record.
    [[nodiscard]] std::optional<double> seconds_left();

private:
    using Clock = std::chrono::steady_clock;

    struct Running {
        double seconds = 0;
        double slot_seconds = 0;

        [[nodiscard]] double slots() const { return seconds > 0 ? slot_seconds / seconds : 1; }
    };

    void catch_up();

    const Plan& plan_;
    History history_;
    Slots slots_;
    Expectation expected_;
    std::size_t recorded_ = 0;  // of the builds that have not ended
    std::size_t guessed_ = 0;
    std::map<std::size_t, Running> running_;
    Clock::time_point counted_until_;
    Clock::time_point next_estimate_;
    double estimate_ = 0;
};

}  // namespace weft::build

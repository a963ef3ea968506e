// In what order to start the steps of a plan, and how long they will take: pure functions of the
// plan, each step's work and the slots, so that any executor, or none, can ask.
//
// A build is taken to be a serial part, such as `configure`, and then a part that keeps any number
// of slots busy. One time a package would not do, since it holds only for one `-j`.
#pragma once

#include <span>
#include <vector>

#include "build/plan.hpp"

namespace weft::build {

// A build stays on one host.
struct Slots {
    int hosts = 1;
    int each = 1;
};

// What a build was seen to take.
struct Timing {
    double seconds = 0;
    double cpu_seconds = 0;
    double slots = 1;  // its mean share, which it may not have used
};

// In seconds on one slot.
struct Work {
    double serial = 0;
    double parallel = 0;
    bool has_begun = false;  // so it needs no turn

    // The split that explains `timing`.
    [[nodiscard]] static Work of(const Timing& timing);
    [[nodiscard]] double seconds_on(double slots) const { return serial + parallel / slots; }
    // What is left after `seconds` on `slots`. Never nothing: a build that is late is not over.
    [[nodiscard]] Work after(double seconds, double slots) const;
};

struct Forecast {
    struct Turn {
        int host = 0;
        double start = 0;
        double end = 0;
    };

    std::vector<Turn> turns;  // by step
    double seconds = 0;
};

// The steps, by the time that the longest chain starting with each takes. Dependencies come first.
// `work` has an entry for each step, which is empty if there is nothing to build.
[[nodiscard]] std::vector<std::size_t> by_urgency(const Plan& plan, std::span<const Work> work,
                                                  Slots slots);

// Plays the plan through. The most urgent step that is ready starts on the emptiest host that has a
// slot, and the builds of a host share its spare slots evenly.
[[nodiscard]] Forecast forecast(const Plan& plan, std::span<const Work> work, Slots slots);

}  // namespace weft::build

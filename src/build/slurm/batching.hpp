// Which steps make the next job: a pure function of the plan, so that a simulation can ask too.
//
// A job waits in the queue for longer than a small package takes to build. So small ones share a
// job, and take along those small dependents that need nothing else.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "build/history.hpp"

namespace weft::build::slurm {

enum class Standing : std::uint8_t {
    unavailable,  // its sources are not here, it is in a job, or it failed
    fetched,      // but its dependencies may be missing
    ready,
    installed,
};

class Batching {
public:
    static constexpr double most_seconds = 30;  // of a small package
    static constexpr std::size_t most_steps = 16;

    Batching(const Plan& plan, const Expectation& expected, int cores);

    // The most urgent step that is ready, and those that go with it; dependencies come first.
    [[nodiscard]] std::vector<std::size_t> next(std::span<const Standing> standing) const;

    [[nodiscard]] bool is_small(std::size_t step) const { return is_small_[step]; }
    void keep_apart(std::size_t step) { is_small_[step] = false; }

private:
    const Plan& plan_;
    std::vector<std::size_t> order_;
    std::vector<bool> is_small_;
};

}  // namespace weft::build::slurm

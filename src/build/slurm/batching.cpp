#include "build/slurm/batching.hpp"

#include <algorithm>

namespace weft::build::slurm {

Batching::Batching(const Plan& plan, const Expectation& expected, int cores)
    : plan_(plan), order_(by_urgency(plan, expected.work, {.each = cores})) {
    for (std::size_t i = 0; i < plan.size(); ++i) {
        // What compiles and was never timed may be LLVM.
        is_small_.push_back(expected.is_recorded[i]
                                ? expected.work[i].seconds_on(cores) <= most_seconds
                                : !uses_a_compiler(*plan[i].node));
    }
}

std::vector<std::size_t> Batching::next(std::span<const Standing> standing) const {
    const auto first =
        std::ranges::find_if(order_, [&](auto i) { return standing[i] == Standing::ready; });
    if (first == order_.end()) return {};
    std::vector<std::size_t> batch{*first};
    if (!is_small_[*first]) return batch;

    const auto is_met = [&](std::size_t need) {
        return standing[need] == Standing::installed || std::ranges::count(batch, need) > 0;
    };
    for (auto i = first + 1; i != order_.end() && batch.size() < most_steps; ++i) {
        const bool can_go =
            standing[*i] == Standing::ready ||
            (standing[*i] == Standing::fetched && std::ranges::all_of(plan_[*i].needs, is_met));
        if (can_go && is_small_[*i]) batch.push_back(*i);
    }
    return batch;
}

}  // namespace weft::build::slurm

#include "solve/solve.hpp"

#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "solve/check.hpp"
#include "solve/encoder.hpp"
#include "solve/explain.hpp"
#include "solve/extract.hpp"
#include "solve/optimise.hpp"

namespace weft::solve {
namespace {

// A few seconds. The first answer stands if the second takes longer.
constexpr std::size_t at_hand_patience = 20'000'000;

class Stopwatch {
public:
    explicit Stopwatch(std::vector<Timer>& timers) : timers_(timers) {}

    void lap(std::string_view name) {
        const auto now = std::chrono::steady_clock::now();
        timers_.push_back(
            {name, std::chrono::duration<double>(now - std::exchange(start_, now)).count()});
    }

private:
    std::vector<Timer>& timers_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::vector<Criterion> criteria_of(const Costs& costs) {
    std::vector<Criterion> criteria;
    for (auto cost = Cost::requirement; cost != Cost::tie_break;
         cost = static_cast<Cost>(static_cast<int>(cost) + 1)) {
        Criterion& criterion =
            criteria.emplace_back(Criterion{name_of(cost), costs[level_of(cost, true)]});
        if (is_counted_twice(cost)) criterion.reused = costs[level_of(cost, false)];
    }
    return criteria;
}

Solution solve_patiently(const Problem& problem, const Baseline* baseline = nullptr) {
    Solution solution;
    Stopwatch stopwatch(solution.timers);
    Site site(problem, baseline);
    stopwatch.lap("set-up");
    Encoder encoder(site, Encoder::Purpose::solve);
    encoder.formula().allow(problem.patience);
    stopwatch.lap("encode");
    const std::optional<Optimum> optimum = optimise(encoder);
    stopwatch.lap("optimise");
    const Formula::Size& size = encoder.formula().size();
    solution.effort = {encoder.recipes_read(), size.variables, size.clauses, size.calls, size.work};

    if (optimum) {
        solution.roots = extract(site, encoder, optimum->model);
        solution.criteria = criteria_of(optimum->costs);
        stopwatch.lap("extract");
        if (const auto faults = check(site, solution.roots); !faults.empty()) {
            throw Error("the solver's answer is wrong, which is a fault in weft:\n  " +
                        join(faults, "\n  "));
        }
        stopwatch.lap("check");
    } else if (problem.explains) {
        solution.causes = explain(site, encoder);
        stopwatch.lap("explain");
    }
    solution.warnings = std::move(site.warnings());
    solution.not_at_hand = std::move(site.not_at_hand());
    return solution;
}

Solution with_more_at_hand(Problem problem, Solution first) {
    problem.explains = false;
    if (problem.patience == 0) problem.patience = at_hand_patience;
    const Baseline baseline(first);
    std::vector<Timer> timers = first.timers;
    Stopwatch stopwatch(timers);
    try {
        Solution second = solve_patiently(problem, &baseline);
        if (!second.roots.empty() && second.not_at_hand.size() < first.not_at_hand.size())
            first = std::move(second);
    } catch (const OutOfPatience&) {
        first.warnings.emplace_back(
            "the search for sources at hand took too long, and was given up");
    }
    stopwatch.lap("at hand");
    first.timers = std::move(timers);
    return first;
}

}  // namespace

Solution solve(const Problem& problem) {
    try {
        Solution solution = solve_patiently(problem);
        if (solution.not_at_hand.empty()) return solution;
        return with_more_at_hand(problem, std::move(solution));
    } catch (const OutOfPatience&) {
        return {.gave_up = true};
    }
}

}  // namespace weft::solve

#include "build/forecast.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace weft::build {
namespace {

constexpr double least_telling_share = 1.5;  // on fewer slots, every build looks serial
constexpr double usual_parallel_part = 0.5;
constexpr double least_part_left = 0.05;
constexpr double instant = 1e-9;

class Simulation {
public:
    Simulation(const Plan& plan, std::span<const Work> work, Slots slots)
        : slots_(slots),
          left_(work.begin(), work.end()),
          order_(by_urgency(plan, work, slots)),
          rank_(plan.size()),
          unmet_(plan.size()),
          dependents_(plan.size()),
          hosts_(slots.hosts),
          result_{.turns = std::vector<Forecast::Turn>(plan.size())} {
        std::stable_partition(order_.begin(), order_.end(),
                              [&](auto i) { return work[i].has_begun; });
        for (std::size_t rank = 0; rank < plan.size(); ++rank) rank_[order_[rank]] = rank;
        for (std::size_t i = 0; i < plan.size(); ++i) {
            unmet_[i] = plan[i].needs.size();
            for (const auto need : plan[i].needs) dependents_[need].push_back(i);
        }
        for (std::size_t i = 0; i < plan.size(); ++i) {
            if (plan[i].needs.empty()) make_ready(i);
        }
    }

    Forecast run() && {
        for (start_ready(); !std::ranges::all_of(hosts_, &Host::empty); start_ready()) {
            double seconds = std::numeric_limits<double>::max();
            for (const auto& host : hosts_) seconds = std::min(seconds, until_change(host));
            result_.seconds += seconds;
            for (auto& host : hosts_) pass(host, seconds);
        }
        return std::move(result_);
    }

private:
    using Host = std::vector<std::size_t>;  // the steps that it is building

    [[nodiscard]] bool is_serial(std::size_t i) const { return left_[i].serial > instant; }
    [[nodiscard]] bool is_done(std::size_t i) const {
        return !is_serial(i) && left_[i].parallel <= instant;
    }

    void make_ready(std::size_t i) {
        result_.turns[i].start = result_.seconds;
        if (is_done(i)) return finish(i);
        ready_.insert(rank_[i]);
    }

    void finish(std::size_t i) {
        result_.turns[i].end = result_.seconds;
        for (const auto dependent : dependents_[i]) {
            if (--unmet_[dependent] == 0) make_ready(dependent);
        }
    }

    void start_ready() {
        while (!ready_.empty()) {
            const auto host = std::ranges::min_element(hosts_, {}, &Host::size);
            if (std::ssize(*host) >= slots_.each) return;
            const auto i = order_[ready_.extract(ready_.begin()).value()];
            result_.turns[i] = {static_cast<int>(host - hosts_.begin()), result_.seconds};
            host->push_back(i);
        }
    }

    // The slots of each build that is in its parallel part.
    [[nodiscard]] double share_on(const Host& host) const {
        const auto serial = std::ranges::count_if(host, [&](auto i) { return is_serial(i); });
        return static_cast<double>(slots_.each - serial) /
               std::max(1.0, static_cast<double>(std::ssize(host) - serial));
    }

    [[nodiscard]] double until_change(const Host& host) const {
        const double share = share_on(host);
        double seconds = std::numeric_limits<double>::max();
        for (const auto i : host)
            seconds = std::min(seconds, is_serial(i) ? left_[i].serial : left_[i].parallel / share);
        return seconds;
    }

    void pass(Host& host, double seconds) {
        const double share = share_on(host);
        for (const auto i : host) {
            if (is_serial(i)) {
                left_[i].serial -= seconds;
            } else {
                left_[i].parallel -= seconds * share;
            }
            if (is_done(i)) finish(i);
        }
        std::erase_if(host, [&](auto i) { return is_done(i); });
    }

    Slots slots_;
    std::vector<Work> left_;
    std::vector<std::size_t> order_;
    std::vector<std::size_t> rank_;  // each step's place in `order_`
    std::vector<std::size_t> unmet_;
    std::vector<std::vector<std::size_t>> dependents_;
    std::set<std::size_t> ready_;  // ranks
    std::vector<Host> hosts_;
    Forecast result_;
};

}  // namespace

// Amdahl's law, backwards: serial + parallel = CPU time, and serial + parallel / slots = seconds.
Work Work::of(const Timing& timing) {
    const auto [seconds, cpu, slots] = timing;
    const double parallel =
        slots < least_telling_share
            ? std::min(cpu, seconds) * usual_parallel_part
            : std::clamp((cpu - seconds) * slots / (slots - 1), 0.0, seconds * slots);
    return {std::max(0.0, seconds - parallel / slots), parallel};
}

Work Work::after(double seconds, double slots) const {
    seconds = std::min(seconds, seconds_on(slots) * (1 - least_part_left));
    const double beyond_serial = std::max(0.0, seconds - serial);
    return {std::max(0.0, serial - seconds), parallel - beyond_serial * slots, true};
}

std::vector<std::size_t> by_urgency(const Plan& plan, std::span<const Work> work, Slots slots) {
    std::vector<double> chain(plan.size());
    for (std::size_t i = plan.size(); i-- > 0;) {
        chain[i] += work[i].seconds_on(slots.each);
        for (const auto need : plan[i].needs) chain[need] = std::max(chain[need], chain[i]);
    }
    // A step's chain is at least as long as its dependents', and a tie keeps the plan's order.
    std::vector<std::size_t> order(plan.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](auto i) { return chain[i]; });
    return order;
}

Forecast forecast(const Plan& plan, std::span<const Work> work, Slots slots) {
    return Simulation(plan, work, slots).run();
}

}  // namespace weft::build

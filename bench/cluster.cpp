// simulate-cluster LOCK TIMES: how long `install --slurm` would take for an environment, on an
// empty store. It is a simulation: the plan, the order and the batches are weft's own, while the
// build times come from the file TIMES and the cluster is the few figures below.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/slurm/batching.hpp"
#include "env/lock.hpp"

namespace {

using namespace weft;
using namespace weft::build;
using slurm::Standing;

constexpr int cores = 16;              // of a node, and of a job
constexpr double queue_seconds = 30;   // from sbatch to the start, even if a node is free
constexpr double launch_seconds = 10;  // for which a job holds its node before it builds
constexpr int max_jobs = 128;

std::string kind_of(const spec::Node& node) {
    const bool is_cxx = std::ranges::any_of(node.dependencies, [](const spec::Dependency& edge) {
        return std::ranges::count(edge.virtuals, "cxx") > 0;
    });
    return is_cxx ? "*cxx" : uses_a_compiler(node) ? "*compiled" : "*other";
}

// Each line is "SERIAL PARALLEL NAME...".
std::vector<Work> stated_work(const Plan& plan, const fs::path& file) {
    std::map<std::string, Work> stated;
    const std::string text = read_file(file);
    for (const auto line : split_lines(text)) {
        const auto words = split_words(line.substr(0, line.find('#')));
        for (std::size_t i = 2; i < words.size(); ++i) {
            stated[std::string(words[i])] = {std::stod(std::string(words[0])),
                                             std::stod(std::string(words[1]))};
        }
    }
    std::vector<Work> work(plan.size());
    for (std::size_t i = 0; i < plan.size(); ++i) {
        const spec::Node& node = *plan[i].node;
        if (plan[i].action == Step::Action::build)
            work[i] = stated.at(stated.contains(node.name) ? node.name : kind_of(node));
    }
    return work;
}

// Slurm starts jobs in the order in which they came, one on a node.
class Cluster {
public:
    Cluster(const Plan& plan, const std::vector<Work>& work, const Expectation& believed, int nodes)
        : plan_(plan), work_(work), batching_(plan, believed, cores), free_at_(nodes) {
        for (const Step& step : plan) {
            standing_.push_back(step.action == Step::Action::build ? Standing::fetched
                                                                   : Standing::installed);
        }
    }

    double run() {
        for (submit_all(); !installs_.empty(); submit_all()) {
            now_ = installs_.begin()->first;
            while (!installs_.empty() && installs_.begin()->first == now_)
                standing_[installs_.extract(installs_.begin()).mapped()] = Standing::installed;
        }
        return now_;
    }

    [[nodiscard]] std::size_t jobs() const { return ends_.size(); }

private:
    void submit_all() {
        const auto is_installed = [&](auto i) { return standing_[i] == Standing::installed; };
        for (std::size_t i = 0; i < plan_.size(); ++i) {
            if (standing_[i] == Standing::fetched &&
                std::ranges::all_of(plan_[i].needs, is_installed))
                standing_[i] = Standing::ready;
        }
        while (std::ranges::count_if(ends_, [&](double end) { return end > now_; }) < max_jobs) {
            const auto batch = batching_.next(standing_);
            if (batch.empty()) return;
            submit(batch);
        }
    }

    // Inside a job, the batch is a plan of its own.
    void submit(const std::vector<std::size_t>& batch) {
        Plan part(batch.size());
        std::vector<Work> work;
        for (std::size_t i = 0; i < batch.size(); ++i) {
            work.push_back(work_[batch[i]]);
            for (const auto need : plan_[batch[i]].needs) {
                const auto at = std::ranges::find(batch, need);
                if (at != batch.end()) part[i].needs.push_back(at - batch.begin());
            }
        }
        const Forecast inside = forecast(part, work, {.each = cores});
        double& free_at = *std::ranges::min_element(free_at_);
        const double start = std::max(free_at, now_ + queue_seconds) + launch_seconds;
        ends_.push_back(free_at = start + inside.seconds);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            standing_[batch[i]] = Standing::unavailable;
            installs_.emplace(start + inside.turns[i].end, batch[i]);
        }
    }

    const Plan& plan_;
    const std::vector<Work>& work_;
    slurm::Batching batching_;
    std::vector<Standing> standing_;
    std::vector<double> free_at_;                  // by node
    std::vector<double> ends_;                     // by job
    std::multimap<double, std::size_t> installs_;  // that are still to come, by time
    double now_ = 0;
};

void print_critical_path(const Plan& plan, const std::vector<Work>& work) {
    std::vector<double> end(plan.size());
    const auto latest = [&](const std::vector<std::size_t>& steps) {
        return *std::ranges::max_element(steps, {}, [&](auto i) { return end[i]; });
    };
    for (std::size_t i = 0; i < plan.size(); ++i)
        end[i] =
            work[i].seconds_on(cores) + (plan[i].needs.empty() ? 0 : end[latest(plan[i].needs)]);
    std::size_t step = std::ranges::max_element(end) - end.begin();
    const double seconds = end[step];
    std::deque<std::string> names;
    for (; end[step] > 0; step = latest(plan[step].needs)) {
        names.push_front(plan[step].node->name);
        if (plan[step].needs.empty()) break;
    }
    fmt::print("critical path: {}, through {}: {}\n", format_duration(seconds),
               plural(names.size(), "package"), join(names, " "));
}

void simulate(const fs::path& lock, const fs::path& times) {
    const Plan plan = make_plan(env::nodes_of(env::read_lock(lock)), [](auto&) { return false; });
    if (plan.empty()) throw Error(lock.string() + " holds nothing to build");
    const auto work = stated_work(plan, times);
    const TempDir empty_store;
    const Expectation guessed = expect(plan, History(empty_store.path()));
    const Expectation recorded{work, std::vector<bool>(plan.size(), true)};

    const double cpu_seconds = std::transform_reduce(work.begin(), work.end(), 0.0, std::plus(),
                                                     [](auto& each) { return each.seconds_on(1); });
    fmt::print("A SIMULATION of {} builds, with {} of CPU time\n",
               std::ranges::count(plan, Step::Action::build, &Step::action),
               format_duration(cpu_seconds));
    print_critical_path(plan, work);
    fmt::print("plain install on one node: {}\n",
               format_duration(forecast(plan, work, {.each = cores}).seconds));
    std::vector<std::vector<std::string>> rows{
        {"nodes", "first install", "jobs", "times recorded", "jobs"}};
    for (const int nodes : {1, 16, 128}) {
        auto& row = rows.emplace_back(1, std::to_string(nodes));
        for (const Expectation* believed : {&guessed, &recorded}) {
            Cluster cluster(plan, work, *believed, nodes);
            row.push_back(format_duration(cluster.run()));
            row.push_back(std::to_string(cluster.jobs()));
        }
    }
    fmt::print("{}", table(rows));
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) throw Error("usage: simulate-cluster LOCK TIMES");
    simulate(argv[1], argv[2]);
} catch (const std::exception& error) {
    print_error(error.what());
    return 1;
}

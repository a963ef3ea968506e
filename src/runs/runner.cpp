#include "runs/runner.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "build/keeper.hpp"
#include "doctor/prefix.hpp"
#include "runs/reading.hpp"

namespace weft::runs {
namespace {

using doctor::Answer;
using doctor::Report;

constexpr std::chrono::seconds compile_limit{300};
constexpr std::size_t most_output = 16 << 20;

bool is_allocation_of_nodes() {
    const std::string nodes = get_env("SLURM_JOB_NUM_NODES").value_or("");
    return get_env("SLURM_JOB_ID") && std::strtol(nodes.c_str(), nullptr, 10) > 1;
}

TempDir scratch_below(const fs::path& parent) {
    make_folders(parent);
    return TempDir(fs::absolute(parent), "weft-runs");
}

// With only what differs from the user's environment, so that it can be pasted.
std::string for_a_shell(const Words& words, const Environ& environment, const fs::path& folder) {
    const Environ ours = current_environ();
    Words line{"env", "-C", folder};
    for (const auto& [name, value] : ours) {
        if (!environment.contains(name)) line.insert(line.end(), {"-u", name});
    }
    for (const auto& [name, value] : environment) {
        if (!ours.contains(name) || ours.at(name) != value)
            line.push_back(fmt::format("{}={}", name, value));
    }
    line.insert(line.end(), words.begin(), words.end());
    for (std::string& word : line) word = shell_quote(word);
    return join(line, " ");
}

void put_in(const Settings& settings, const Variables& variables, Environ& environment) {
    for (const config::Value& each : settings) {
        if (each.is(config::Value::Kind::null)) {
            environment.erase(each.key);
        } else {
            environment[each.key] = variables.text(each.text(), each);
        }
    }
}

Words flags_of(const std::string& module, const fs::path& prefix) {
    const auto files = doctor::files_matching(prefix, "$lib/pkgconfig/" + module + ".pc");
    if (files.empty()) throw Unfit{"it has no " + module + ".pc"};
    if (!which("pkg-config")) throw Unfit{"there is no pkg-config"};
    Environ environment = current_environ();
    environment["PKG_CONFIG_PATH"] = files[0].parent_path();
    const Captured answer =
        capture({.argv = {"pkg-config", "--cflags", "--libs", module}, .env = environment});
    if (!answer.status.ok()) throw Unfit{std::string(trim(answer.err))};
    const std::string flags = replace_all(answer.out, "\\", "");  // they are escaped for a shell
    const auto words = split_words(flags);
    return {words.begin(), words.end()};
}

}  // namespace

Runner::Runner(const std::vector<doctor::Subject>& graph, const std::vector<Report>& reports,
               std::vector<fs::path> folders, const fs::path& shared)
    : graph_(graph),
      reports_(reports),
      folders_(std::move(folders)),
      has_nodes_(is_allocation_of_nodes()),
      slurm_(has_nodes_ ? doctor::Slurm::ask() : std::nullopt),
      scratch_(scratch_below(has_nodes_ ? shared : fs::temp_directory_path())),
      folder_(scratch_.path()) {}

std::vector<Outcome> Runner::run(const Report& report) {
    std::vector<Outcome> outcomes;
    for (const Trial& trial : trials_of(report.subject.node->name, folders_)) {
        Lack lack = lack_of(trial.needs, report);
        if (Lack known = lack_of(trial.assumes, report);
            known.kind > std::max(lack.kind, Lack::Kind::unknown))
            lack = std::move(known);
        if (!report.subject.node->satisfies(trial.when) || lack.kind == Lack::Kind::absent)
            continue;
        Outcome& outcome = outcomes.emplace_back(Outcome{report.subject.node, trial.name});
        try {
            if (lack.kind != Lack::Kind::none) throw Unfit{lack.reason};
            attempt(trial, report, outcome);
        } catch (const Unfit& unfit) {
            outcome = {report.subject.node, trial.name, Outcome::Result::not_run, unfit.reason};
        }
        if (outcome.result != Outcome::Result::failed) continue;
        outcome.last_words = last_words_of(trial, outcome.output);
        scratch_.release();
    }
    return outcomes;
}

const Report* Runner::report_on(const spec::Node* node) const {
    const auto found = std::ranges::find_if(reports_, [&](const Report& each) {
        return node != nullptr && each.subject.node->hash == node->hash;
    });
    return found == reports_.end() ? nullptr : &*found;
}

Runner::Lack Runner::lack_of(const std::vector<std::string>& needs, const Report& report) const {
    Lack worst;
    for (const std::string& need : needs) {
        const auto parts = split_once(need, '.');
        const Report* owner = parts ? report_on(report.subject.node->find(parts->first)) : &report;
        const doctor::Row* row = owner ? owner->row(parts ? parts->second : need) : nullptr;
        Lack lack;
        if (row != nullptr && row->built.answer == Answer::no) {
            lack = {Lack::Kind::absent, need + " is not built in"};
        } else if (row != nullptr && row->usable.answer == Answer::no) {
            lack = {Lack::Kind::unusable, row->usable.evidence};
        } else if (row == nullptr || row->built.answer == Answer::unknown) {
            lack = {Lack::Kind::unknown,
                    fmt::format("it is not known whether {} is built in", need)};
        }
        if (lack.kind > worst.kind) worst = std::move(lack);
    }
    return worst;
}

Variables Runner::variables_for(const Trial& trial, const Report& report) const {
    Variables variables(report.subject, graph_);
    variables.set("programs", {folders_.at(0)});
    if (trial.pkg_config.empty()) {
        variables.set("flags", {});
    } else {
        variables.set("flags", flags_of(trial.pkg_config, report.subject.prefix));
    }
    // The allocation's own counts of tasks and processors were meant for another program.
    const std::string nodes = trial.network ? "2" : "1";
    variables.set("nodes", {nodes});
    variables.set("per_node", {trial.network ? "1" : "2"});
    variables.set("srun", {"srun", "--nodes=" + nodes, "--ntasks=2",
                           trial.network ? "--ntasks-per-node=1" : "--ntasks-per-node=2",
                           "--overcommit", "--overlap", "--kill-on-bad-exit", "--export=ALL"});
    const Report* mpi = report_on(report.subject.node->find("mpi"));
    if (const auto plugin = slurm_ ? slurm_->plugin_for(mpi ? *mpi : report) : std::nullopt) {
        variables.set("plugin", {*plugin});
    } else {
        variables.withhold("plugin", "srun cannot start it");
    }
    return variables;
}

Words Runner::first_fit(const std::vector<Way>& ways, const Variables& variables,
                        const Report& report) const {
    std::vector<std::string> reasons;
    for (const Way& way : ways) {
        try {
            if (const Lack lack = lack_of(way.needs, report); lack.kind != Lack::Kind::none)
                throw Unfit{lack.reason};
            Words words = variables.command(way.words);
            if (words.empty()) throw way.words.error("the command is empty");
            if (!which(words[0])) throw Unfit{"there is no " + words[0]};
            return words;
        } catch (const Unfit& unfit) {
            reasons.push_back(unfit.reason);
        }
    }
    throw Unfit{join(reasons, "; ")};
}

void Runner::attempt(const Trial& trial, const Report& report, Outcome& outcome) {
    if (!trial.skip.empty()) throw Unfit{trial.skip};
    for (const std::string& file : trial.files) {
        if (doctor::files_matching(report.subject.prefix, file).empty())
            throw Unfit{"it has no " + file};
    }
    outcome.result = Outcome::Result::failed;  // until all has gone well
    Variables variables = variables_for(trial, report);
    Environ environment = doctor::environment_for(report.subject);

    const Words compile = first_fit(trial.compile, variables, report);
    const fs::path unused = folder_ / fmt::format("{}-{}", outcome.node->name, programs_.size());
    const fs::path& program = programs_.try_emplace(compile, unused).first->second;
    Words compile_it = compile;
    compile_it.insert(compile_it.end(), {"-o", program});
    if (!fs::exists(program) && !execute(compile_it, environment, compile_limit, outcome)) {
        outcome.reason = "its program does not compile";
        return;
    }
    variables.set("program", {program});

    // A launcher that saw an allocation of one node would go through srun for no gain.
    if (!has_nodes_)
        std::erase_if(environment,
                      [](const auto& each) { return each.first.starts_with("SLURM_"); });
    put_in(trial.environment, variables, environment);
    const bool crosses_nodes = has_nodes_ && trial.network;
    if (!crosses_nodes) put_in(trial.one_host, variables, environment);
    const Words start = first_fit(has_nodes_ ? trial.slurm : trial.start, variables, report);
    if (!execute(start, environment, trial.limit, outcome)) return;
    read_output(trial, outcome);
    if (outcome.reason.empty() && crosses_nodes && outcome.hosts[0] == outcome.hosts[1])
        outcome.reason = "both processes ran on " + outcome.hosts[0];
    if (outcome.reason.empty()) outcome.result = Outcome::Result::passed;
}

bool Runner::execute(const Words& words, const Environ& environment, std::chrono::seconds limit,
                     Outcome& outcome) {
    using Clock = std::chrono::steady_clock;
    outcome.command = for_a_shell(words, environment, folder_);
    outcome.output.clear();
    Pipe output = Pipe::open();
    build::Keeper keeper({.argv = words,
                          .env = environment,
                          .cwd = folder_,
                          .out = output.write.get(),
                          .err = output.write.get()});
    output.write.close();

    const auto deadline = Clock::now() + limit;
    std::optional<ExitStatus> status;
    while (output.read || !(status = keeper.try_wait())) {
        std::array<pollfd, 2> watched{
            {{output.read ? output.read.get() : keeper.poll_fd(), POLLIN, 0},
             {interrupts_.poll_fd(), POLLIN, 0}}};
        ::poll(watched.data(), watched.size(), 100);
        if (output.read && watched[0].revents != 0 && !output.read.read_some(outcome.output))
            output.read.close();
        if (interrupts_.came()) throw Error("interrupted");
        if (Clock::now() > deadline)
            outcome.reason = fmt::format("it took over {} s", limit.count());
        if (outcome.output.size() > most_output) {
            outcome.reason = "it printed without end";
            output.read.close();
        }
        if (!outcome.reason.empty()) keeper.stop();
    }
    std::erase(outcome.output, '\0');  // at which a pattern would stop
    if (outcome.reason.empty() && !status->ok()) outcome.reason = "it ended with " + status->str();
    return outcome.reason.empty();
}

}  // namespace weft::runs

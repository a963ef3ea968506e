#include "build/slurm/controller.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weft::build::slurm {
namespace {

constexpr std::chrono::seconds cancel_timeout(30);
constexpr int sbatch_lock_fd = 100;

bool is_one_of(std::string_view word, std::string_view words) {
    return std::ranges::count(split_words(words), word) > 0;
}

// A user's defaults for squeue and scancel are filters, which would hide jobs.
weft::Command on_my_jobs(std::vector<std::string> words) {
    words.insert(words.begin() + 1, fmt::format("--user={}", ::getuid()));
    Environ variables = current_environ();
    std::erase_if(variables, [](const auto& variable) {
        return variable.first.starts_with("SQUEUE_") || variable.first.starts_with("SCANCEL_");
    });
    return {.argv = std::move(words), .env = std::move(variables)};
}

std::string from_the_start(const Fd& file) {
    ::lseek(file.get(), 0, SEEK_SET);
    return file.read_all();
}

void run_scancel(std::vector<std::string> words) {
    words.insert(words.begin(), {"scancel", "--quiet"});
    const auto answer = capture(on_my_jobs(std::move(words)), {.timeout = cancel_timeout});
    if (!answer.status.ok()) throw Error(complaint_in(answer));
}

}  // namespace

Call::Call(weft::Command command, std::string_view input)
    : out_(memory_file("")), err_(memory_file("")) {
    const Fd in = memory_file(input);
    command.in = in.get();
    command.out = out_.get();
    command.err = err_.get();
    command.own_group = true;  // or Ctrl-C would look like a refusal
    child_.emplace(command);
}

std::optional<Captured> Call::try_finish() {
    const auto status = child_->try_wait();
    if (!status) return {};
    return Captured{*status, from_the_start(out_), from_the_start(err_)};
}

Call submit(const config::Slurm& settings, const std::string& name,
            const std::vector<std::string>& command, const std::filesystem::path& output,
            int lock_fd) {
    std::vector<std::string> words{"sbatch"};
    if (!settings.partition.empty()) words.push_back("--partition=" + settings.partition);
    if (!settings.account.empty()) words.push_back("--account=" + settings.account);
    if (!settings.time.empty()) words.push_back("--time=" + settings.time);
    words.insert(words.end(), settings.options.begin(), settings.options.end());
    // Last, so that they win. weft does the retrying, since only it can count the tries.
    words.insert(words.end(),
                 {"--parsable", "--no-requeue", "--export=ALL", "--nodes=1", "--ntasks=1",
                  fmt::format("--cpus-per-task={}", settings.cores), "--job-name=" + name,
                  "--output=" + replace_all(output.native(), "%", "%%")});

    std::string script = "#!/bin/sh\nexec";
    for (const auto& word : command) script += ' ' + shell_quote(word);
    return Call({.argv = std::move(words), .fds = {{lock_fd, sbatch_lock_fd}}}, script + '\n');
}

// "NUMBER" or "NUMBER;CLUSTER", perhaps after the greeting of a site's wrapper.
std::string job_number_in(const Captured& answer) {
    const auto text = trim(answer.out);
    auto line = text.substr(text.rfind('\n') + 1);
    line = line.substr(0, line.find(';'));
    return std::string(line.find_first_not_of("0123456789") == std::string::npos ? line : "");
}

// sbatch exits with 1 whatever went wrong, so only its words can tell.
bool is_passing(const Captured& answer) {
    constexpr std::array signs{"Unable to contact slurm controller",
                               "Socket timed out",
                               "Zero Bytes were transmitted",
                               "Communication connection failure",
                               "standby mode",
                               "temporarily",
                               "try again",
                               "SubmitJob"};  // as in QOSMaxSubmitJobPerUserLimit
    return answer.status.signal != 0 || std::ranges::any_of(signs, [&](const char* sign) {
               return answer.err.find(sign) != std::string::npos;
           });
}

std::string complaint_in(const Captured& answer) {
    std::vector<std::string_view> lines;
    for (auto line : split_lines(trim(answer.err))) {
        constexpr std::string_view mark = "error: ";
        if (const auto at = line.find(mark); at != std::string::npos)
            line.remove_prefix(at + mark.size());
        if (std::ranges::count(lines, line) == 0) lines.push_back(line);
    }
    if (answer.timed_out) return "no answer";
    return lines.empty() ? answer.status.str() : join(lines, "; ");
}

// A state that is new to weft counts as alive: a job that has ended soon leaves the list.
Fate Listed::fate() const {
    if (state == "CANCELLED") return Fate::cancelled;
    if (state == "TIMEOUT") return Fate::out_of_time;
    if (state == "OUT_OF_MEMORY") return Fate::out_of_memory;
    const bool has_ended =
        state.empty() ||
        is_one_of(state, "BOOT_FAIL COMPLETED DEADLINE FAILED NODE_FAIL PREEMPTED");
    return has_ended ? Fate::lost : Fate::alive;
}

bool Listed::is_stuck() const {
    return state == "PENDING" &&
           is_one_of(reason,
                     "AccountNotAllowed BadConstraints InvalidAccount InvalidQOS JobHeldAdmin "
                     "JobHeldUser PartitionConfig PartitionDown PartitionInactive "
                     "PartitionNodeLimit PartitionTimeLimit QOSNotAllowed "
                     "AssocMaxWallDurationPerJobLimit QOSMaxWallDurationPerJobLimit");
}

Call list_jobs() {
    return Call(
        on_my_jobs({"squeue", "--noheader", "--all", "--states=all", "--format=%i|%T|%j|%r"}));
}

std::vector<Listed> jobs_in(const Captured& answer) {
    std::vector<Listed> jobs;
    for (const auto line : split_lines(answer.out)) {
        const auto fields = split(line, '|');
        if (fields.size() < 4) continue;
        jobs.push_back({{std::string(fields[2]), std::string(fields[0])},
                        std::string(fields[1]),
                        std::string(fields[3])});
    }
    return jobs;
}

void cancel(const std::vector<JobId>& jobs) {
    std::vector<std::string> numbers;
    for (const JobId& job : jobs) {
        if (!job.number.empty()) numbers.push_back(job.number);
    }
    if (!numbers.empty()) run_scancel(std::move(numbers));
    for (const JobId& job : jobs) {
        if (job.number.empty()) run_scancel({"--name=" + job.name});
    }
}

}  // namespace weft::build::slurm

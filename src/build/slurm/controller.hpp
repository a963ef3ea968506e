// What weft says to Slurm, and what the answers mean. It uses sbatch, squeue and scancel, which
// every site has; sacct needs a database, and libslurm fits one release only.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "config/slurm.hpp"

namespace weft::build::slurm {

// A command that runs beside the scheduler's loop, since a busy controller can take minutes.
class Call {
public:
    explicit Call(weft::Command command, std::string_view input = {});

    std::optional<Captured> try_finish();

private:
    Fd out_;
    Fd err_;
    std::optional<Child> child_;
};

struct JobId {
    std::string name;    // weft's, and unique, so that a job is found even if its number was lost
    std::string number;  // empty until Slurm has told it
};

// sbatch keeps `lock_fd` open until it ends, even if weft does not live that long.
[[nodiscard]] Call submit(const config::Slurm& settings, const std::string& name,
                          const std::vector<std::string>& command,
                          const std::filesystem::path& output, int lock_fd);
// Of a submission that succeeded; empty if sbatch did not say.
[[nodiscard]] std::string job_number_in(const Captured& answer);
// Whether one that failed may succeed later as it is.
[[nodiscard]] bool is_passing(const Captured& answer);
// What a command that failed said, on one line.
[[nodiscard]] std::string complaint_in(const Captured& answer);

enum class Fate : std::uint8_t { alive, lost, cancelled, out_of_time, out_of_memory };

struct Listed {
    JobId id;
    std::string state;   // "PENDING"; empty for a job that Slurm no longer lists
    std::string reason;  // "Resources"

    [[nodiscard]] Fate fate() const;
    [[nodiscard]] bool is_stuck() const;  // pending, and not merely for its turn
};

// All of this user's jobs, also those that ended in the last few minutes.
[[nodiscard]] Call list_jobs();
[[nodiscard]] std::vector<Listed> jobs_in(const Captured& answer);

// Blocks. Throws an Error if Slurm did not take the request.
void cancel(const std::vector<JobId>& jobs);

}  // namespace weft::build::slurm

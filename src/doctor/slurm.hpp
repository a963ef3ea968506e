// Whether `srun` can start an MPI library's programs: one of Slurm's plug-ins must speak a protocol
// that the library does. If none does, each process starts as a job of its own, or aborts.
#pragma once

#include <optional>

#include "doctor/report.hpp"

namespace weft::doctor {

struct Slurm {
    std::vector<std::string> plugins;  // "pmi2", "pmix", "pmix_v4"
    std::string default_plugin;        // empty if it is not known

    // Nothing if srun does not answer. A controller that is down costs a second.
    static std::optional<Slurm> ask();

    // The best for `srun --mpi=`; nothing if there is none, or the library is no MPI.
    [[nodiscard]] std::optional<std::string> plugin_for(const Report& report) const;
};

// Asks Slurm only if one of the libraries is an MPI.
std::vector<Finding> find_slurm_faults(const std::vector<Report>& reports);

}  // namespace weft::doctor

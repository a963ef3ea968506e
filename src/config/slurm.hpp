// config:slurm: what `weft install --slurm` asks the cluster for.
#pragma once

#include <string>
#include <vector>

namespace weft::config {

struct Scopes;

struct Slurm {
    std::string partition;  // each of these three is the cluster's default if empty
    std::string account;
    std::string time;
    int cores = 8;                     // of a job
    std::vector<std::string> options;  // more words for sbatch
    int max_jobs = 100;                // pending or running
    int retries = 3;                   // of a job that was lost
    int poll_interval = 60;            // the longest pause between two calls of squeue, in seconds
};

Slurm read_slurm(const Scopes& scopes);

}  // namespace weft::config

// The compute node's half: an ordinary local install of exactly the ordered nodes, with a journal
// in place of a display.
//
// It takes the nodes' locks and enters them in the store itself. So it needs no weft on the login
// node, and a job that Slurm has given up for lost still keeps its successor from building twice.
#pragma once

#include "base/error.hpp"
#include "build/install.hpp"
#include "build/slurm/job_folder.hpp"

namespace weft::build::slurm {

// `options` holds what this node's settings say. False if a build failed.
bool run_job(const JobFolder& folder, const Order& order, store::Store& store, const Worker& worker,
             InstallOptions options);

// For what keeps a job from building at all, and would keep the next one too.
void fail_job(const JobFolder& folder, const Order& order, const Error& error);

}  // namespace weft::build::slurm

#include "build/slurm/job.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/workers.hpp"
#include "cli/installs/installing.hpp"

namespace weft::cli {
namespace {

int run_run_job(Arguments& args, Context& context) {
    std::string path;
    args.example("weft run-job /apps/.weft/jobs-1000/weft-zlib-Xk3b9Q");
    args.positional("FOLDER", path, "where the job's order is", Presence::required);
    args.parse();

    const build::slurm::JobFolder folder{path};
    const auto order = folder.read_order();
    if (!order) throw Error("there is no job in " + path, "`weft install --slurm` makes them");
    try {
        const auto& packages = context.configured_packages();
        build::InstallOptions options;
        complete_from_settings(context, packages, options);
        const bool is_ok = build::slurm::run_job(folder, *order, context.store(),
                                                 worker_for(context, packages), std::move(options));
        return is_ok ? 0 : 1;
    } catch (const Error& error) {
        build::slurm::fail_job(folder, *order, error);
        throw;
    }
}

}  // namespace

extern const Command run_job_command{"run-job", "what `install --slurm` runs on a compute node",
                                     run_run_job};

}  // namespace weft::cli

#include "config/slurm.hpp"

#include "config/section.hpp"

namespace weft::config {

Slurm read_slurm(const Scopes& scopes) {
    Section section(scopes, "config");
    const Value* settings = section.root().find("slurm");
    if (settings == nullptr) return {};
    section.check_keys(*settings, {"partition", "account", "time", "cores", "options", "max_jobs",
                                   "retries", "poll_interval"});
    Slurm slurm;
    if (const Value* value = settings->find("partition")) slurm.partition = value->text();
    if (const Value* value = settings->find("account")) slurm.account = value->text();
    if (const Value* value = settings->find("time")) slurm.time = value->text();
    if (const Value* value = settings->find("cores")) slurm.cores = value->integer(1);
    if (const Value* value = settings->find("max_jobs")) slurm.max_jobs = value->integer(1);
    if (const Value* value = settings->find("retries")) slurm.retries = value->integer(0);
    if (const Value* value = settings->find("poll_interval"))
        slurm.poll_interval = value->integer(1);
    if (const Value* options = settings->find("options")) {
        for (const Value& option : options->one_or_more()) {
            // sbatch would take any other word for the script.
            if (!option.text().starts_with('-') || option.text().size() < 3)
                throw option.mistyped("one long option of sbatch, such as --mem=16G");
            slurm.options.push_back(option.text());
        }
    }
    return slurm;
}

}  // namespace weft::config

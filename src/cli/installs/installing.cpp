#include "cli/installs/installing.hpp"

#include <algorithm>

#include "base/layout.hpp"
#include "base/parallel.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/develop.hpp"
#include "cache/supply.hpp"
#include "cli/context/context.hpp"
#include "cli/context/external_modules.hpp"
#include "cli/context/workers.hpp"
#include "cli/installs/caches.hpp"
#include "cli/installs/doctoring.hpp"
#include "cli/installs/gathering.hpp"
#include "config/ccache.hpp"
#include "config/install_tree.hpp"
#include "config/settings.hpp"
#include "env/environment.hpp"

namespace weft::cli {
namespace {

void apply_settings(Context& context, build::LocalOptions& local) {
    const auto& settings = context.settings();
    if (local.jobs == 0) local.jobs = usable_cpus(settings.build_jobs);
    local.stage_roots = settings.build_stage;
    local.find_ccache = [&context] { return config::find_ccache(context.scopes()); };
    local.sandbox = config::read_sandbox(context.scopes());
    local.source_program = context.layout().source_program();
    const bool require_checksum = local.fetching.require_checksum;
    local.fetching = fetching_job(context);
    local.fetching.require_checksum = require_checksum;
}

void choose_tested(const store::Store& store, const std::vector<spec::NodePtr>& roots, bool all,
                   build::InstallOptions& options) {
    for (const auto& node : all ? spec::postorder(roots) : roots)
        options.local.tested.insert(node->hash);
    for (const auto& root : roots) {
        if (options.overwrite || root->external || build::develop_folder(*root) ||
            !store.has(*root))
            continue;
        warn(root->name +
             " is installed already, so --test runs none of its tests; `weft test run` tests an "
             "install");
    }
}

}  // namespace

void add_build_options(Arguments& args, build::InstallOptions& options, SolveOptions& solving) {
    args.option("-j,--jobs", "N", options.local.jobs, "run at most N jobs, over all builds");
    args.option("-u,--until", "PHASE", options.stop.after, "stop after this phase");
    args.flag("--keep-prefix", options.keep_prefix, "keep the prefix of a build that fails");
    args.flag("--allow-missing", options.inspector.allow_missing,
              "install a library that lacks a capability that was asked for");
    args.choice("--test", {"root", "all"}, solving.tests,
                "run the tests of these as they are built");
    args.flag("--sandbox", options.local.insists_on_sandbox,
              "build with no network, writing only to the stage and the prefix");
    add_dirty_options(args, options.local.dirty);
    add_checksum_option(args, options.local.fetching.require_checksum);
    add_solve_options(args, solving);
}

void add_dirty_options(Arguments& args, bool& dirty) {
    args.flag("--dirty", dirty, "keep even the variables that mislead builds, such as CFLAGS");
    args.flag(
        "--clean", [] {}, "do not, which is the default");
    args.exclusive({"--clean", "--dirty"});
}

void add_checksum_option(Arguments& args, bool& require_checksum) {
    args.flag(
        "-n,--no-checksum", [&] { require_checksum = false; },
        "accept a source for which the recipe has no checksum");
}

void complete_from_settings(Context& context, const config::Packages& packages,
                            build::InstallOptions& options) {
    apply_settings(context, options.local);
    options.upstreams = config::read_upstreams(context.scopes());
    options.inspector.folders = doctor_folders(context, "libraries");
    options.inspector.linkage_files = doctor_folders(context, "linkage.yaml");
    options.inspector.declared = declared_in(packages);
}

build::SlurmOptions slurm_options(Context& context, int jobs) {
    if (!which("sbatch"))
        throw Error("--slurm needs sbatch, which is not in PATH",
                    "run it on a cluster's login node");
    build::SlurmOptions options{config::read_slurm(context.scopes()),
                                {context.layout().weft(), "--offline"}};
    if (jobs > 0) options.settings.cores = jobs;
    std::ranges::move(context.options().scope_words(), std::back_inserter(options.command));
    const env::Environment* environment = context.environment();
    options.command.push_back(environment != nullptr ? "--env=" + environment->folder.string()
                                                     : "--no-env");
    options.command.emplace_back("run-job");
    return options;
}

void install_roots(Context& context, const std::vector<spec::NodePtr>& roots,
                   const config::Packages& packages, const std::string& tests,
                   build::InstallOptions options) {
    complete_from_settings(context, packages, options);
    std::optional<cache::Supply> supply;
    options.binaries.supply = [&]() -> cache::Supply& {
        return supply.emplace(
            context.mirrors(), context.catalog(), context.cache_service(),
            cache::Supply::Options{options.binaries.check_signatures, options.local.jobs});
    };
    std::vector<spec::NodePtr> built;
    if (!options.repairs) options.built = &built;
    if (!tests.empty()) choose_tested(context.store(), roots, tests == "all", options);
    require_modules(context, packages, roots);
    try {
        build::install(roots, context.store(), worker_for(context, packages), options);
    } catch (const Error&) {
        autopush(context, built);
        throw;
    }
    autopush(context, built);
}

}  // namespace weft::cli

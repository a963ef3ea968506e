#include "build/install.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/context.hpp"
#include "cli/doctoring.hpp"
#include "cli/solving.hpp"
#include "config/settings.hpp"
#include "config/solver_settings.hpp"
#include "spec/json.hpp"

namespace weft::cli {
namespace {

void apply_settings(Context& context, build::LocalOptions& local) {
    const auto& settings = context.settings();
    if (local.jobs == 0) local.jobs = build::default_jobs(settings.build_jobs);
    local.stage_roots = settings.build_stage;
    local.source_program = context.layout().source_program();
    local.fetching.timeout_seconds = settings.connect_timeout;
    local.fetching.places.cache = settings.source_cache;
    local.fetching.places.offline = context.offline();
    for (const auto& mirror : context.mirrors()) {
        if (mirror.source) local.fetching.places.mirrors.push_back(mirror.url);
    }
}

void choose_tested(const store::Store& store, const std::vector<spec::NodePtr>& roots, bool all,
                   build::LocalOptions& local) {
    for (const auto& node : all ? spec::postorder(roots) : roots) local.tested.insert(node->hash);
    for (const auto& root : roots) {
        if (root->external || !store.has(*root)) continue;
        warn(root->name +
             " is installed already, so --test runs none of its tests; `weft test run` tests an "
             "install");
    }
}

int run_install(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::vector<std::string> files;
    std::string only;
    SolveOptions solving{.inspect = warn_of_passed_over};
    build::InstallOptions options{.local = {.jobs = 0}};
    args.example("weft install -j 8 openmpi fabrics=ucx");
    args.option("-j,--jobs", "N", options.local.jobs, "run at most N jobs, over all builds");
    args.flag("-v,--verbose", options.verbose, "show the builds' output");
    args.flag("--fail-fast", options.fail_fast, "stop everything at the first failure");
    args.flag("--keep-stage", options.local.keep_stage, "keep the stages of builds that succeed");
    args.flag("--allow-missing", options.inspector.allow_missing,
              "install a library that lacks a capability that was asked for");
    args.choice("--only", {"package", "dependencies"}, only, "install just these");
    args.flag(
        "-n,--no-checksum", [&] { options.local.fetching.require_checksum = false; },
        "accept a source for which the recipe has no checksum");
    args.flag(
        "-y,--yes-to-all", [] {}, "for scripts: weft has no questions here");
    args.option("-f,--file", "FILE", files, "install the concrete spec in a spec.json");
    args.choice("--test", {"root", "all"}, solving.tests,
                "run the tests of these as they are built");
    add_solve_options(args, solving);
    args.positional("SPEC", words, "what to install");
    args.parse();
    if (words.empty() && files.empty()) throw args.misuse("name a package to install");
    if (only == "package") options.scope = build::Scope::packages;
    if (only == "dependencies") options.scope = build::Scope::dependencies;
    apply_settings(context, options.local);

    auto roots = words.empty() ? std::vector<spec::NodePtr>() : concretize(context, words, solving);
    for (const auto& file : files) {
        std::ranges::move(spec::roots_from_json(read_file(file), file), std::back_inserter(roots));
    }
    if (!solving.tests.empty())
        choose_tested(context.store(), roots, solving.tests == "all", options.local);
    // A spec file alone needs no compilers to be looked for.
    const auto packages =
        words.empty() ? config::read_packages(context.scopes()) : context.packages();
    options.inspector.folders = doctor_folders(context, "libraries");
    options.inspector.linkage_files = doctor_folders(context, "linkage.yaml");
    options.inspector.declared = declared_in(packages);
    build::install(roots, context.store(),
                   build::Worker(context.index(), packages, context.store()), options);
    return 0;
}

}  // namespace

extern const Command install_command{"install", "build and install packages", run_install};

}  // namespace weft::cli

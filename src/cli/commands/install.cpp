#include "build/install.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/recipe_record.hpp"
#include "build/timeline.hpp"
#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/edit.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/environments/manifest_lists.hpp"
#include "cli/installs/installed.hpp"
#include "cli/installs/installing.hpp"
#include "cli/installs/module_files.hpp"
#include "cli/solving/concretizing.hpp"
#include "spec/json.hpp"

namespace weft::cli {
namespace {

// The root that was asked for in these words, or else every locked node that matches.
std::vector<spec::NodePtr> locked_as(const spec::Spec& wanted, const std::vector<env::Root>& roots,
                                     const spec::Provides& provides) {
    if (const auto root = std::ranges::find(roots, wanted, &env::Root::wanted); root != roots.end())
        return {root->node};
    auto nodes = spec::postorder(env::nodes_of(roots));
    std::erase_if(nodes,
                  [&](const spec::NodePtr& node) { return !node->satisfies(wanted, provides); });
    if (!nodes.empty()) return nodes;
    throw Error("nothing in the environment matches " + wanted.str(),
                "`weft install --add` adds it first; `weft -E install` installs it outside");
}

void warn_of_old_compilers(const env::Lock& lock, const std::vector<spec::NodePtr>& roots,
                           const store::Store& store) {
    for (const auto& node : spec::postorder(roots)) {
        const auto label = lock.compiler_labels.find(node->hash);
        if (label == lock.compiler_labels.end() || node->external || store.has(*node)) continue;
        return warn("this lock is from before Spack 1.0, and has " + label->second +
                    " as a label only; a package that compiles needs `weft concretize -f` first");
    }
}

// Solves what is new in the environment, unless `solving` is null, and gives the nodes that `specs`
// mean: all roots if there is none.
std::vector<spec::NodePtr> from_environment(Context& context, const std::vector<spec::Spec>& specs,
                                            const SolveOptions* solving, bool add,
                                            build::InstallOptions& options) {
    EnvironmentEdit edit(context);
    auto groups = groups_in(context);
    auto& own = std::ranges::find(groups, env::default_group, &env::Group::name)->specs;
    std::vector<spec::Spec> wanted;
    std::vector<spec::Spec> added;
    for (const spec::Spec& spec : specs) {
        wanted.push_back(as_locked(context, spec));
        if (!add || std::ranges::count(own, wanted.back(), &env::Wanted::spec) > 0) continue;
        own.push_back({wanted.back(), {"command line"}});
        added.push_back(spec);
    }
    const env::Lock lock =
        solving ? completed(context, groups, edit.lock(), *solving) : edit.lock();
    const auto roots = lock.all();
    auto nodes = specs.empty() ? env::nodes_of(roots) : std::vector<spec::NodePtr>();
    for (const spec::Spec& spec : wanted)
        std::ranges::move(locked_as(spec, roots, provides_in(context)), std::back_inserter(nodes));

    edit.change_manifest(
        [&](config::Document& manifest) { return add_to_list(manifest, {"specs"}, added); });
    // A lock that is complete keeps its very bytes, whoever wrote it.
    const auto is_same = [](const env::Root& a, const env::Root& b) {
        return a.node->hash == b.node->hash && a.group == b.group && a.wanted == b.wanted;
    };
    if (!std::ranges::is_permutation(roots, edit.lock().all(), is_same)) edit.replace_lock(lock);
    if (nodes.empty()) info("the environment has nothing to install");
    const Hashes asked_for = hashes_below(explicit_roots(context.required_environment(), roots), 0);
    for (const auto& node : nodes) {
        if (!asked_for.contains(node->hash)) options.implicit.insert(node->hash);
    }
    warn_of_old_compilers(lock, nodes, context.store());
    return nodes;
}

void confirm_overwriting(const store::Store& store, const std::vector<spec::NodePtr>& roots) {
    std::vector<store::Install> installs;
    for (const auto& root : roots) {
        if (!root->external && store.has(*root)) installs.push_back({root});
    }
    if (!installs.empty()) confirm("overwriting", "overwritten", listed(installs));
}

using Edits = std::map<build::RecipeChange, std::vector<std::string>>;

// The installs among `roots` whose recipes have changed, by the kind of change.
Edits edits_of(Context& context, const std::vector<spec::NodePtr>& roots) {
    const store::Store& store = context.store();
    Edits edits;
    for (const auto& root : roots) {
        if (root->external || !store.has(*root) || store.is_upstream(*root)) continue;
        const auto kind = build::recipe_change(store.metadata(*root), *root, context.index());
        if (kind != build::RecipeChange::none)
            edits[kind].push_back(root->name + '/' + root->hash.substr(0, 7));
    }
    return edits;
}

void warn_of_edits(build::RecipeChange kind, const std::vector<std::string>& edited,
                   bool in_environment) {
    if (edited.empty()) return;
    const std::string specs = join(edited, " ");
    const auto news =
        fmt::format("the recipe has changed since the build of {}", join(edited, ", "));
    if (kind == build::RecipeChange::build)
        return warn(fmt::format("{}\n  to build the change, run `weft install --overwrite {}`",
                                news, specs));
    warn(
        fmt::format("{}, in its variants, dependencies or patches\n  that needs a new solve: {}, "
                    "and install again",
                    news,
                    in_environment ? "run `weft concretize -f --fresh-roots`"
                                   : "run `weft uninstall " + specs + "` or add --fresh-roots"));
}

// "only", or "package:never,dependencies:only".
void choose_cache_use(const std::string& text, build::BinaryOptions& options,
                      const Arguments& args) {
    constexpr std::array modes{"never", "auto", "only"};  // as in CacheUse
    for (const std::string_view part : split(text, ',')) {
        const auto [whom, mode] = split_once(part, ':').value_or(std::pair{"", part});
        const auto* found = std::ranges::find(modes, mode);
        if (found == modes.end() || !(whom.empty() || whom == "package" || whom == "dependencies"))
            throw args.misuse(
                "--use-buildcache takes auto, only or never, each perhaps after package: or "
                "dependencies:");
        const auto use = static_cast<build::CacheUse>(found - modes.begin());
        if (whom != "dependencies") options.for_roots = use;
        if (whom != "package") options.for_dependencies = use;
    }
}

int run_install(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::vector<std::string> files;
    std::string only;
    std::string cache_use;
    std::optional<std::string> trace;
    bool add = false;
    bool yes = false;
    bool only_locked = false;
    bool slurm = false;
    SolveOptions solving{.inspect = warn_of_passed_over};
    build::InstallOptions options{.local = {.jobs = 0}};
    args.example("weft install -j 8 openmpi fabrics=ucx");
    args.flag("-v,--verbose", options.verbose, "show the builds' output");
    args.flag("--show-log-on-error", options.shows_failed_logs,
              "print the whole log of a build that fails");
    args.flag("--fail-fast", options.fail_fast, "stop everything at the first failure");
    args.flag("--slurm", slurm, "build in Slurm jobs, each with -j cores");
    args.option("--trace", "FILE", trace, "write a timeline that Perfetto opens");
    args.flag("--keep-stage", options.local.keep_stage, "keep the stages of builds that succeed");
    args.flag(
        "--dont-restage", [&] { options.local.restage = false; },
        "go on in a stage that is there, with your edits in it");
    args.flag("--overwrite", options.overwrite,
              "build it again; the old install returns if that fails");
    args.choice("--only", {"package", "dependencies"}, only, "install just these");
    args.flag("-y,--yes-to-all", yes, "do not ask before overwriting");
    args.option("-f,--file", "FILE", files, "install the concrete spec in a spec.json");
    args.flag("--add", add, "add the specs to the environment first");
    args.flag(
        "--no-add", [&] { add = false; }, "do not, which is the default");
    args.flag("--only-concrete", only_locked,
              "install what the environment has locked; solve nothing");
    args.exclusive({"--add", "--only-concrete"});
    args.flag(
        "--cache-only", [&] { cache_use = "only"; }, "install from binary caches alone");
    args.flag(
        "--no-cache", [&] { cache_use = "never"; }, "build all from source");
    args.flag(
        "--use-cache", [] {}, "build only what no cache has, which is the default");
    args.option("--use-buildcache", "MODE", cache_use,
                "auto, only or never; or as in package:never,dependencies:only");
    args.exclusive({"--cache-only", "--no-cache", "--use-cache", "--use-buildcache"});
    args.flag("--include-build-deps", options.binaries.with_build_dependencies,
              "also install what built the cached packages");
    args.flag(
        "--no-check-signature", [&] { options.binaries.check_signatures = false; },
        "accept binary packages that no trusted key has signed");
    add_build_options(args, options, solving);
    args.positional("SPEC", words, "what to install; in an environment, by default all of it");
    args.parse();
    const bool in_environment = context.environment() != nullptr && files.empty() &&
                                std::ranges::none_of(words, is_spec_file);
    if (words.empty() && files.empty() && !in_environment)
        throw args.misuse("name a package to install");
    choose_cache_use(cache_use, options.binaries, args);
    if (only == "package") options.scope = build::Scope::packages;
    if (only == "dependencies") options.scope = build::Scope::dependencies;
    if (slurm) options.slurm = slurm_options(context, options.local.jobs);
    EnabledModules modules(context);
    const auto timeline = trace ? std::make_unique<build::Timeline>(*trace) : nullptr;
    options.timeline = timeline.get();

    std::optional<build::Timeline::Span> span(std::in_place, timeline.get(), "solve");
    std::vector<spec::NodePtr> roots;
    if (in_environment) {
        roots = from_environment(context, spec::Spec::parse_arguments(words),
                                 only_locked ? nullptr : &solving, add, options);
    } else if (!words.empty()) {
        roots = concretize(context, words, solving);
    }
    for (const auto& file : files) {
        std::ranges::move(spec::roots_from_json(read_file(file), file), std::back_inserter(roots));
    }
    span.reset();
    if (options.overwrite) {
        constexpr auto kind = build::RecipeChange::graph;
        warn_of_edits(kind, edits_of(context, roots)[kind], in_environment);
    }
    if (options.overwrite && !yes) confirm_overwriting(context.store(), roots);
    // A spec file alone needs no compilers to be looked for.
    const auto packages = words.empty() ? context.configured_packages() : context.packages();
    install_roots(context, roots, packages, solving.tests, std::move(options));
    if (only != "dependencies") {
        for (const auto& [kind, edited] : edits_of(context, roots))
            warn_of_edits(kind, edited, in_environment);
    }
    span.emplace(timeline.get(), "views and modules");
    if (in_environment) EnvironmentEdit(context).finish();
    modules.add_for(roots);
    return 0;
}

}  // namespace

extern const Command install_command{"install", "build and install packages", run_install};

}  // namespace weft::cli

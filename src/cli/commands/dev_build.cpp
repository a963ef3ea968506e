#include "base/file.hpp"
#include "cli/context/context.hpp"
#include "cli/installs/build_shell.hpp"
#include "cli/installs/installing.hpp"
#include "cli/installs/module_files.hpp"
#include "cli/words.hpp"

namespace weft::cli {
namespace {

int run_dev_build(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::string folder = ".";
    std::string shell;
    SolveOptions solving{.inspect = warn_of_passed_over};
    build::InstallOptions options{.verbose = true, .local = {.jobs = 0}};
    args.example("weft dev-build -d ~/src/ucx -u configure ucx@1.18.0");
    args.option("-d,--source-path", "FOLDER", folder, "where the source is; by default, here");
    args.option("-b,--before", "PHASE", options.stop.before, "stop before this phase");
    args.flag(
        "-i,--ignore-dependencies", [&] { options.scope = build::Scope::packages; },
        "build none of its dependencies");
    args.flag("--skip-patch", options.local.skip_patch, "do not apply the recipe's patches");
    args.flag(
        "-q,--quiet", [&] { options.verbose = false; }, "do not show the build's output");
    args.option("--drop-in", "SHELL", shell, "then start this in the build's environment");
    add_build_options(args, options, solving);
    args.exclusive({"--before", "--until"});
    args.positional("SPEC", words, "the package and its version", Presence::required);
    args.parse();

    spec::Spec wanted = one_spec(words, args);
    const auto version = wanted.versions.single();
    if (!version) throw args.misuse("say which version the folder holds, as in NAME@1.2");
    if (!fs::is_directory(folder)) throw Error("there is no folder " + folder);
    wanted.versions = spec::Spec::parse("@=" + version->str()).versions;
    wanted.constrain({.variants = {{"dev_path", {fs::canonical(folder)}}}});

    EnabledModules modules(context);
    const auto roots = concretize(context, {wanted.str()}, solving);
    install_roots(context, roots, context.packages(), solving.tests, options);
    modules.add_for(roots);
    if (!shell.empty())
        become({shell}, build_environment(context, roots.front(), options.local.dirty));
    return 0;
}

}  // namespace

extern const Command dev_build_command{"dev-build", "build a package from a folder of yours",
                                       run_dev_build};

}  // namespace weft::cli

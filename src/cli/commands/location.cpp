#include <fmt/core.h>

#include "base/file.hpp"
#include "base/layout.hpp"
#include "build/develop.hpp"
#include "build/stage.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/environments.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/output/json.hpp"
#include "cli/solving/solving.hpp"
#include "config/settings.hpp"
#include "env/lock.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

enum class Place : std::uint8_t {
    root,
    repository,
    stages,
    install,
    package,
    stage,
    source,
    environment
};

fs::path repository(Context& context, const std::vector<std::string>& words) {
    for (const auto& each : context.python().repositories()) {
        if (words.empty() || each.name == words.front()) return each.root;
    }
    throw Error("there is no such repository", "`weft repo list` shows those there are");
}

fs::path stage_root(Context& context) {
    return build::choose_stage_root(context.settings().build_stage);
}

// What the environment has locked, or else what would be built.
spec::NodePtr node_for(Context& context, const spec::Spec& wanted,
                       const std::vector<std::string>& words) {
    if (const env::Environment* environment = context.environment()) {
        for (const auto& node :
             spec::postorder(env::nodes_of(env::read_lock(environment->lock_file())))) {
            if (node->satisfies(wanted, provides_in(context))) return node;
        }
    }
    return concretize(context, words, {}).front();
}

build::Stage stage(Context& context, const spec::NodePtr& node) {
    if (node->external) throw Error(node->name + " is external, so it has no stage");
    return {stage_root(context), context.store(), *node};
}

fs::path locate(Place place, const std::vector<std::string>& words, bool first,
                const Arguments& args, Context& context) {
    if (place == Place::root) return context.layout().root;
    if (place == Place::repository) return repository(context, words);
    if (place == Place::environment)
        return (words.empty() ? context.required_environment()
                              : find_environment(context, words[0]))
            .folder;
    if (place == Place::stages) return stage_root(context);

    const auto specs = spec::Spec::parse_arguments(words);
    if (specs.size() != 1) throw args.misuse("give exactly one spec");
    const auto& wanted = specs.front();
    if (place == Place::install) {
        const auto install = first ? some_installs(context, wanted).front()
                                   : one_install(context, wanted, ", or add --first");
        return context.store().prefix(*install.node);
    }
    if (place == Place::package) {
        return fs::path(context.index().get(wanted.name, wanted.repo).file).parent_path();
    }
    const auto node = node_for(context, wanted, words);
    if (place == Place::stage) return stage(context, node).path;

    auto source = build::develop_folder(*node).value_or(stage(context, node).source());
    if (fs::exists(source)) return source;
    throw Error(fmt::format("the source of {} is not unpacked", wanted.str()),
                "it is kept after a build that fails, and with `install --keep-stage`");
}

int run_location(Arguments& args, Context& context) {
    std::vector<std::string> words;
    Place place = Place::source;
    bool first = false;
    const auto add = [&](const char* names, Place chosen, const char* help) {
        args.flag(
            names, [&place, chosen] { place = chosen; }, help);
    };
    args.example("weft location -i openmpi");
    add("-i,--install-dir", Place::install, "an install's prefix");
    add("-p,--package-dir", Place::package, "the folder of a package's recipe");
    add("-s,--stage-dir", Place::stage, "the stage that a spec is built in");
    add("-c,--source-dir", Place::source, "the source in that stage (the default)");
    add("-S,--stages", Place::stages, "the folder of all stages");
    add("-P,--repo,--packages", Place::repository, "the first repository, or the one named");
    add("-e,--env", Place::environment, "the environment's folder, or that of the one named");
    add("-r,--spack-root", Place::root, "the folder that holds bin/weft");
    args.flag("--first", first, "if several installs match, take the first");
    bool json = false;
    args.flag("--json", json, "print it as JSON");
    args.positional("SPEC", words, "the package");
    args.exclusive({"--install-dir", "--package-dir", "--stage-dir", "--source-dir", "--stages",
                    "--repo", "--spack-root", "--env"});
    args.parse();
    const std::string path = locate(place, words, first, args, context);
    fmt::print("{}\n", json ? json_text({{"path", path}}) : path);
    return 0;
}

}  // namespace

extern const Command location_command{"location", "print the folder of an install, recipe or stage",
                                      run_location};

}  // namespace weft::cli

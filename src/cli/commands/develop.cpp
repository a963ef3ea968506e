#include "env/develop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "build/worker.hpp"
#include "cli/command.hpp"
#include "cli/environments/edit.hpp"
#include "cli/installs/gathering.hpp"
#include "cli/words.hpp"
#include "config/variables.hpp"
#include "env/environment.hpp"
#include "recipe/index.hpp"
#include "solve/request.hpp"
#include "source/fetcher.hpp"

namespace weft::cli {
namespace {

spec::NodePtr locked_match(const spec::Spec& wanted, const env::Lock& lock) {
    for (const spec::NodePtr& node : spec::postorder(env::nodes_of(lock.roots))) {
        if (node->satisfies(wanted)) return node;
    }
    return nullptr;
}

// Puts into `folder` the source that the recipe names for `node`.
void fetch_to_develop(Context& context, const spec::Node& node, const fs::path& folder) {
    spec::Node plain = node;
    std::erase_if(plain.variants,
                  [](const spec::Variant& each) { return each.name == "dev_path"; });
    const build::Worker worker(context.index(), context.packages(), context.store());
    auto answer = worker.sources({spec::seal(std::move(plain))}).at(node.hash);
    if (const auto* failure = std::get_if<build::RecipeFailed>(&answer))
        throw Error(failure->message, "put its source in " + folder.string());

    source::Job job = fetching_job(context);
    job.sources = std::move(std::get<0>(answer));
    std::erase_if(job.sources, [](const auto& each) { return each.destination != "spack-src"; });
    if (job.sources.empty()) throw Error(node.name + " has no source", "make " + folder.string());
    job.sources.front().destination = folder;
    job.sources.front().history = true;
    make_folders(folder.parent_path());
    source::fetch_now(context.layout().source_program(), job);
    info(fmt::format("fetched {}@{} into {}", node.name, node.version.str(), folder.native()));
}

spec::NodePtr node_to_fetch(Context& context, const spec::Spec& wanted, const env::Lock& lock) {
    const spec::NodePtr locked = locked_match(wanted, lock);
    return locked ? locked : concretize(context, {wanted.str()}, {}).front();
}

void fetch_missing_folders(Context& context, const env::Lock& lock) {
    for (const env::Developed& each : env::read_develop(context.scopes())) {
        const fs::path folder = each.spec.variant("dev_path")->values.front();
        if (!fs::exists(folder))
            fetch_to_develop(context, *node_to_fetch(context, each.spec, lock), folder);
    }
}

int run_develop(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::string path;
    bool may_fetch = true;
    args.example("weft -e mpi develop --path ~/src/ucx ucx@1.18.0");
    args.option("-p,--path", "FOLDER", path,
                "where its source is, from the environment's folder; by default, its name");
    args.flag(
        "--no-clone", [&] { may_fetch = false; },
        "do not fetch the source if the folder is missing");
    args.positional("SPEC", words, "the package; with none, fetch the folders that are missing");
    args.parse();

    EnvironmentEdit edit(context);
    if (words.empty() && path.empty() && may_fetch) {
        fetch_missing_folders(context, edit.lock());
        return 0;
    }
    spec::Spec wanted = one_spec(words, args);
    solve::check_names(context.index(), context.toolchains(), wanted);
    const auto [text, unset] =
        config::expand_variables(path.empty() ? wanted.name : path, context.scopes().home);
    if (!unset.empty()) throw Error(unset + " is not set");
    const fs::path folder = context.required_environment().folder / text;

    spec::NodePtr node = locked_match(wanted, edit.lock());
    if (!fs::is_directory(folder)) {
        if (!may_fetch || fs::exists(folder)) {
            throw Error(fmt::format("there is no folder {}", folder.native()),
                        "put the source there, or name its folder with --path");
        }
        node = node_to_fetch(context, wanted, edit.lock());
        fetch_to_develop(context, *node, folder);
    }
    // The folder holds one version, which the recipe need not know.
    const std::string version = node ? node->version.str() : wanted.versions.str();
    if (!version.empty() && version.find_first_of("=:,") == std::string::npos)
        wanted.versions = spec::Spec::parse("@=" + version).versions;

    using config::Value;
    Value entry = Value::map({Value::of(wanted.str()).named("spec")});
    if (!path.empty()) entry.items.push_back(Value::of(path).named("path"));
    edit.change_manifest([&](config::Document& manifest) {
        manifest.set({"develop", wanted.name}, entry);
        return true;
    });
    info(fmt::format("{} is developed in {}", wanted.str(), folder.native()));
    return 0;
}

}  // namespace

extern const Command develop_command{"develop", "build a package in place, from a folder of yours",
                                     run_develop};

}  // namespace weft::cli

#include "cli/installs/stages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "build/develop.hpp"
#include "build/unpacking.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/context/workers.hpp"
#include "cli/installs/gathering.hpp"
#include "cli/installs/installing.hpp"
#include "cli/output/listing.hpp"
#include "config/settings.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

// Only the source is left in `folder`, which is the user's and so no stage.
fs::path unpack_apart(const fs::path& folder, const spec::NodePtr& node,
                      const build::Worker& worker, const build::UnpackOptions& options) {
    fs::path target = build::Stage(folder).source();
    if (fs::exists(target)) throw Error(target.string() + " exists already");
    make_folders(folder);
    const TempDir scratch(folder);
    const build::Stage stage(scratch.path());
    build::unpack_into(stage, node, worker, options);
    fs::rename(stage.source(), target);
    return target;
}

fs::path unpack_in_stage(Context& context, const spec::NodePtr& node, const build::Worker& worker,
                         const build::UnpackOptions& options) {
    build::Stage stage(build::choose_stage_root(context.settings().build_stage), context.store(),
                       *node);
    if (!stage.try_hold()) throw Error("another weft is working in " + stage.path.string());
    build::unpack_into(stage, node, worker, options);
    return build::develop_folder(*node).value_or(stage.source());
}

}  // namespace

int stage_packages(Arguments& args, Context& context, bool patch) {
    std::vector<std::string> words;
    std::vector<std::string> excluded;
    std::string path;
    bool skip_installed = false;
    bool require_checksum = true;
    SolveOptions solving;
    args.option("-p,--path", "FOLDER", path, "put one package's source in FOLDER/spack-src");
    args.option("-e,--exclude", "SPEC", excluded, "leave out what matches");
    args.flag("-s,--skip-installed", skip_installed, "leave out what is installed");
    add_checksum_option(args, require_checksum);
    add_solve_options(args, solving);
    args.positional("SPEC", words, "the packages; in an environment, by default all of it");
    args.parse();
    if (words.empty() && context.environment() == nullptr)
        throw args.misuse("name a package, or activate an environment");

    auto nodes = nodes_to_gather(context, words, false, solving);
    const auto unwanted = spec::Spec::parse_arguments(excluded);
    const spec::Provides provides = provides_in(context);
    std::erase_if(nodes, [&](const spec::NodePtr& node) {
        return (skip_installed && context.store().has(*node)) ||
               std::ranges::any_of(unwanted,
                                   [&](const auto& s) { return node->satisfies(s, provides); });
    });
    if (nodes.empty()) info("there is nothing to unpack");
    if (nodes.size() > 1 && !path.empty()) throw args.misuse("--path takes one package");

    const build::Worker worker = recipe_worker(context);
    build::UnpackOptions options{patch, context.layout().source_program(), fetching_job(context)};
    options.fetching.require_checksum = require_checksum;
    for (const auto& node : nodes) {
        const fs::path source = path.empty() || build::develop_folder(*node)
                                    ? unpack_in_stage(context, node, worker, options)
                                    : unpack_apart(fs::absolute(path), node, worker, options);
        report_path(fmt::format("{} {} in", patch ? "patched" : "staged", node->name), source);
    }
    return 0;
}

std::vector<Staged> stages_matching(Context& context, const spec::Spec& wanted) {
    auto stages = build::Stage::all(context.settings().build_stage);
    const auto is_of = [](const build::Stage& stage, std::string_view name) {
        return stage.path.filename().native().starts_with(name);
    };
    // Recipes are read only for a name that no stage and no install has, which may be a virtual's.
    std::vector<std::string_view> names{wanted.name};
    const auto is_named = [&](const build::Stage& stage) {
        return is_of(stage, wanted.name + "-");
    };
    if (!stages.empty() && !wanted.name.empty() && std::ranges::none_of(stages, is_named) &&
        context.store().named(wanted.name).empty())
        std::ranges::copy(context.index().providers(wanted.name), std::back_inserter(names));

    std::vector<Staged> found;
    for (auto& stage : stages) {
        if (std::ranges::none_of(names, [&](auto name) { return is_of(stage, name); })) continue;
        auto node = build::Worker::node_in(stage.path);
        if (node &&
            build::Stage(stage.path.parent_path(), context.store(), *node).path == stage.path &&
            node->satisfies(wanted, provides_in(context)))
            found.push_back({std::move(node), std::move(stage)});
    }
    return found;
}

}  // namespace weft::cli

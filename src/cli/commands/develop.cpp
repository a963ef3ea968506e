#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/environment_edit.hpp"
#include "cli/listing.hpp"
#include "config/variables.hpp"
#include "env/environment.hpp"
#include "recipe/index.hpp"
#include "solve/request.hpp"

namespace weft::cli {
namespace {

// A version is taken as it is, since the recipe need not know it. Without one, the locked one
// stays.
void pin_version(spec::Spec& wanted, const env::Lock& lock) {
    std::string version = wanted.versions.str();
    if (wanted.versions.is_any()) {
        const auto nodes = spec::postorder(env::nodes_of(lock.roots));
        const auto locked =
            std::ranges::find(nodes, wanted.name, [](auto& node) { return node->name; });
        if (locked == nodes.end()) return;
        version = (*locked)->version.str();
    }
    if (version.find_first_of("=:,") == std::string::npos)
        wanted.versions = spec::Spec::parse("@=" + version).versions;
}

int run_develop(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::string path;
    args.example("weft -e mpi develop --path ~/src/ucx ucx@1.18.0");
    args.option("-p,--path", "FOLDER", path,
                "where its source is, from the environment's folder; by default, its name");
    args.positional("SPEC", words, "the package to build in place", Presence::required);
    args.parse();
    spec::Spec wanted = one_spec(words, args);

    EnvironmentEdit edit(context);
    solve::check_names(context.index(), context.toolchains(), wanted);
    pin_version(wanted, edit.lock());
    const auto [text, unset] =
        config::expand_variables(path.empty() ? wanted.name : path, context.scopes().home);
    if (!unset.empty()) throw Error(unset + " is not set");
    const fs::path folder = context.required_environment().folder / text;
    if (!fs::is_directory(folder)) {
        throw Error(fmt::format("there is no folder {}", folder.native()),
                    "put the source there, or name its folder with --path");
    }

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

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/activation.hpp"
#include "cli/environments/environments.hpp"
#include "cli/environments/view_commands.hpp"
#include "cli/output/json.hpp"
#include "cli/output/listing.hpp"
#include "env/create.hpp"
#include "env/lock.hpp"

namespace weft::cli {
namespace {

int run_env_create(Arguments& args, Context& context) {
    std::string name;
    bool in_folder = false;
    bool without_view = false;
    env::Seed seed;
    args.example("weft env create mpi");
    args.example("weft env create -d . /site/spack.lock");
    args.flag("-d,--dir", in_folder, "NAME is a folder");
    args.flag("--keep-relative", seed.keep_relative, "do not make the paths in FROM absolute");
    args.option("--with-view", "FOLDER", seed.view, "put its view there");
    args.flag("--without-view", without_view, "give it no view");
    args.option("--include-concrete", "ENV", seed.included, "include what this one has locked");
    args.positional("NAME", name, "its name; with a / in it, its folder", Presence::required);
    args.positional("FROM", seed.source, "a spack.yaml, a spack.lock or an environment to copy");
    args.exclusive({"--with-view", "--without-view"});
    args.parse();

    in_folder = in_folder || name.find('/') != std::string::npos || name == ".";
    if (!in_folder && !is_environment_name(name)) {
        throw Error(fmt::format("'{}' is not a name for an environment", name),
                    "use letters, digits, _ and -; or add -d to make it in that folder");
    }
    if (without_view) seed.view = "false";
    if (!seed.source.empty() && !fs::is_regular_file(seed.source))
        seed.source = find_environment(context, seed.source).folder;
    for (std::string& other : seed.included) other = find_environment(context, other).folder;
    const fs::path folder = in_folder ? fs::absolute(name) : environments_root(context) / name;
    env::create(folder.lexically_normal(), seed, context.scopes());
    const std::string place = folder.lexically_normal();
    info(in_folder ? "created an environment in " + place
                   : fmt::format("created the environment {} in {}", name, place));
    info(fmt::format("`weft env activate {}` enters it", shell_quote(in_folder ? place : name)));
    return 0;
}

int run_env_list(Arguments& args, Context& context) {
    args.example("weft env list");
    ListOutput output(args);
    args.parse();
    const auto names = environment_names(environments_root(context));
    if (names.empty()) info("there are no named environments");
    output.names(names);
    return 0;
}

int run_env_status(Arguments& args, Context& context) {
    args.example("weft env status");
    bool json = false;
    args.flag("--json", json, "print its name and folder as JSON, or null");
    args.parse();
    const env::Environment* active = context.environment();
    if (json) {
        print_json(active == nullptr ? Json()
                                     : Json{{"name", environment_name(context, active->folder)},
                                            {"path", active->folder.string()}});
    } else if (active != nullptr) {
        fmt::print("==> In environment {}\n", environment_name(context, active->folder));
    } else {
        fmt::print("==> No active environment\n");
    }
    return 0;
}

// By their locks, so that a mistake in one manifest stands in no other's way.
void require_not_included(const fs::path& root, const std::vector<std::string>& doomed) {
    for (const std::string& other : environment_names(root)) {
        if (std::ranges::count(doomed, other) > 0) continue;
        const env::Lock lock = env::Lock::read(root / other / env::lock_name);
        for (const std::string& name : doomed) {
            if (!lock.included.contains(root / name)) continue;
            throw Error(fmt::format("the environment {} includes {}", other, name),
                        "add --force to remove it anyway");
        }
    }
}

int run_env_remove(Arguments& args, Context& context) {
    std::vector<std::string> doomed;
    bool yes = false;
    bool force = false;
    args.example("weft env remove -y mpi");
    args.flag("-y,--yes-to-all", yes, "do not ask");
    args.flag("-f,--force", force, "even if another environment includes it");
    args.positional("ENV", doomed, "named environments; their installs stay", Presence::required);
    args.parse();

    const fs::path root = environments_root(context);
    const auto names = environment_names(root);
    const std::string& active = context.options().environment;
    std::string things;
    for (const std::string& name : doomed) {
        if (std::ranges::count(names, name) == 0) {
            throw Error(fmt::format("there is no environment named '{}'", name),
                        "`weft env list` names them; one in a folder is removed with that folder");
        }
        std::error_code ignored;
        if (active == name || fs::equivalent(active, root / name, ignored))
            throw Error(name + " is active", "run `weft env deactivate` first");
        things += "\n  " + (root / name).string();
    }
    if (!force) require_not_included(root, doomed);
    if (!yes) confirm("removing", "removed", things);
    for (const std::string& name : doomed) {
        remove_tree(root / name);
        info("removed the environment " + name);
    }
    return 0;
}

int run_env(Arguments& args, Context& context) {
    args.example("weft env create mpi");
    return args.dispatch({{"create", "make an environment", run_env_create},
                          {"activate", "work in an environment in this shell", run_env_activate},
                          {"deactivate", "leave the active one", run_env_deactivate},
                          {"view", "manage its views", run_env_view},
                          {"list", "list the named environments", run_env_list, "ls"},
                          {"status", "say which environment is active", run_env_status, "st"},
                          {"remove", "delete named environments", run_env_remove, "rm"}},
                         context);
}

}  // namespace

extern const Command env_command{"env", "manage environments", run_env};

}  // namespace weft::cli

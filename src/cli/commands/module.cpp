#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/installed.hpp"
#include "cli/installs/module_files.hpp"
#include "cli/output/json.hpp"
#include "env/environment.hpp"
#include "env/lock.hpp"
#include "modules/tree.hpp"
#include "recipe/index.hpp"
#include "store/locks.hpp"

namespace weft::cli {
namespace {

// What `weft module KIND [-n SET] ACTION SPEC...` works on.
struct ModuleQuery {
    Context& context;
    modules::Kind kind;
    std::string set = "default";
    std::vector<std::string> words;

    void parse(Arguments& args, Presence presence = Presence::optional) {
        args.option("-n,--name", "SET", set, "the module set, if not `default`");
        args.positional("INSTALLED_SPEC", words, "the installs that are meant", presence);
        args.parse();
    }

    [[nodiscard]] std::string example(std::string_view action) const {
        return fmt::format("weft module {} {}", modules::name_of(kind), action);
    }

    [[nodiscard]] modules::Naming naming() const {
        auto settings = modules::read_settings(context.scopes(), set, kind);
        modules::Naming names(std::move(settings), context.index(), context.store());
        const env::Environment* active = context.environment();
        if (active == nullptr ||
            !(names.settings().hide_implicits || names.settings().exclude_implicits))
            return names;
        // A root was asked for, though the store hears of that only at the next `install`.
        for (const env::Root& root : explicit_roots(*active, env::read_lock(active->lock_file()))) {
            if (context.store().has(*root.node))
                names.place(store::Install{.node = root.node, .is_explicit = true});
        }
        return names;
    }

    // In an environment, only those that it has locked.
    [[nodiscard]] std::vector<store::Install> installs() const {
        auto found = installs_named(context, words);
        if (const env::Environment* active = context.environment())
            keep_below(env::read_lock(active->lock_file()), found);
        return found;
    }

    [[nodiscard]] store::Install one() const {
        const auto found = installs();
        if (found.size() == 1) return found.front();
        if (found.empty()) throw Error(join(words, " ") + " is not in this environment");
        throw Error(fmt::format("{} matches {} installed packages:{}", join(words, " "),
                                found.size(), listed(found)),
                    "name one by its hash, as in /" + found.front().node->hash.substr(0, 7));
    }
};

const modules::Place& written_place(const store::Install& install, modules::Naming& naming) {
    const modules::Place& place = naming.place(install);
    if (modules::has_module(*install.node, place)) return place;
    const std::string message = spec::format(*install.node, spec::short_format) + " has no module";
    if (place.excluded) throw Error(message + ": the settings exclude it");
    throw Error(fmt::format("{} at {}", message, place.file.native()),
                fmt::format("`weft module {} refresh` writes it",
                            modules::name_of(naming.settings().kind)));
}

int refresh_modules(Arguments& args, ModuleQuery& query) {
    bool yes = false;
    bool delete_tree = false;
    args.example(query.example("refresh -y --delete-tree"));
    args.flag("-y,--yes-to-all", yes, "do not ask");
    args.flag("--delete-tree", delete_tree, "remove everything else under the root");
    args.flag(
        "--upstream-modules", [] {}, "for scripts: upstreams' installs that have none get one");
    query.parse(args);
    modules::Naming naming = query.naming();
    const auto installs = query.installs();
    const std::string root = naming.settings().root;
    if (installs.empty()) {
        info("nothing is installed");
        return 0;
    }
    if (!yes) {
        confirm("writing modules", "written",
                fmt::format("\n  the modules of {}, {} {}", plural(installs.size(), "install"),
                            delete_tree ? "in place of all that is in" : "in", root));
    }
    const auto lock = store::lock_removals(query.context.store());
    const std::size_t count =
        modules::refresh(query.installs(), naming, run_time_for(query.context, naming.settings()),
                         delete_tree ? modules::Others::remove : modules::Others::keep);
    info(fmt::format("refreshed {} in {}", plural(count, "module"), root));
    return 0;
}

int find_module(Arguments& args, ModuleQuery& query) {
    bool full_path = false;
    bool recursive = false;
    args.example(query.example("find --full-path openmpi"));
    args.flag("--full-path", full_path, "print the file, not the name");
    args.flag("-r,--dependencies", recursive, "first those of what it needs to run");
    bool json = false;
    args.flag("--json", json, "print a list of them as JSON");
    query.parse(args, Presence::required);
    modules::Naming naming = query.naming();
    const store::Install install = query.one();
    written_place(install, naming);
    std::vector<std::string> found;
    for (const auto& node :
         spec::postorder({install.node}, recursive ? spec::dep::link | spec::dep::run : 0)) {
        const modules::Place& place = naming.place(node);
        if (modules::has_module(*node, place)) {
            found.push_back(full_path ? place.file.native() : place.name);
        } else if (!place.excluded) {
            warn(spec::format(*node, spec::short_format) + " has no module");
        }
    }
    fmt::print("{}\n", json ? json_text(found) : join(found, " "));
    return 0;
}

int print_module_loads(Arguments& args, ModuleQuery& query) {
    bool names_only = false;
    bool recursive = false;
    std::string prefix;
    std::vector<std::string> left_out;
    args.example(query.example("loads -r openmpi"));
    args.flag("--input-only", names_only, "print names, not commands");
    args.option("-p,--prefix", "TEXT", prefix, "put this before each name");
    args.option("-x,--exclude", "PACKAGE", left_out, "comment this package out");
    args.flag("-r,--dependencies", recursive, "first those of their dependencies");
    query.parse(args);
    modules::Naming naming = query.naming();
    const auto roots = nodes_of(query.installs());
    for (const auto& node : spec::postorder(roots, recursive ? spec::dep::all : 0)) {
        const modules::Place& place = naming.place(node);
        const std::string label = spec::format(*node, spec::short_format);
        if (!modules::has_module(*node, place)) {
            fmt::print("## {}: {}\n", place.excluded ? "excluded" : "no module", label);
            continue;
        }
        const std::string name = prefix + place.name;
        fmt::print("{}{}{}\n", names_only ? "" : "# " + label + '\n',
                   std::ranges::count(left_out, node->name) > 0 ? "## " : "",
                   names_only ? name : "module load " + shell_quote(name));
    }
    return 0;
}

int remove_module_files(Arguments& args, ModuleQuery& query) {
    bool yes = false;
    args.example(query.example("rm -y openmpi"));
    args.flag("-y,--yes-to-all", yes, "do not ask");
    query.parse(args);
    modules::Naming naming = query.naming();
    std::vector<spec::NodePtr> nodes;
    std::string files;
    for (const store::Install& install : query.installs()) {
        const modules::Place& place = naming.place(install);
        if (place.is_upstreams || !modules::has_module(*install.node, place)) continue;
        nodes.push_back(install.node);
        files += "\n  " + place.file.native();
    }
    if (nodes.empty()) throw Error("none of these installs has a module of weft's");
    if (!yes) confirm("removing", "removed", files);
    modules::remove_modules(nodes, naming);
    info("removed " + plural(nodes.size(), "module"));
    return 0;
}

int set_default_module(Arguments& args, ModuleQuery& query) {
    args.example(query.example("setdefault openmpi@5"));
    query.parse(args, Presence::required);
    modules::Naming naming = query.naming();
    modules::make_default(written_place(query.one(), naming));
    return 0;
}

template <modules::Kind kind>
int run_module_kind(Arguments& args, Context& context) {
    ModuleQuery query{context, kind};
    args.example(query.example("refresh -y"));
    args.option("-n,--name", "SET", query.set, "the module set, if not `default`");
    return args.dispatch(
        {{"refresh", "write module files", refresh_modules},
         {"find", "print the name of an install's module", find_module},
         {"loads", "print `module load` lines", print_module_loads},
         {"rm", "remove module files", remove_module_files},
         {"setdefault", "make a module its package's default", set_default_module}},
        query);
}

int run_module(Arguments& args, Context& context) {
    args.example("weft module lmod refresh -y --delete-tree");
    return args.dispatch(
        {{"tcl", "Tcl files, for Environment Modules or Lmod", run_module_kind<modules::Kind::tcl>},
         {"lmod", "Lua files in a hierarchy, for Lmod", run_module_kind<modules::Kind::lmod>}},
        context);
}

}  // namespace

extern const Command module_command{"module", "write and find module files", run_module};

}  // namespace weft::cli

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/process.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/environments.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/installed.hpp"
#include "cli/output/install_listing.hpp"
#include "cli/output/json.hpp"
#include "env/load.hpp"
#include "spec/format.hpp"
#include "spec/json.hpp"

namespace weft::cli {
namespace {

using Installs = std::vector<store::Install>;

struct Filter {
    bool only_explicit = false;
    bool only_implicit = false;
    bool only_external = false;
    bool only_loaded = false;

    [[nodiscard]] bool rejects(const store::Install& install) const {
        if (install.is_explicit ? only_implicit : only_explicit) return true;
        if (only_external && !install.node->external) return true;
        if (!only_loaded) return false;
        return get_env(env::loaded_hashes_variable).value_or("").find(install.node->hash) ==
               std::string::npos;
    }
};

// With `uninstalled`, what the environment has locked counts too.
Installs search(Context& context, const std::vector<std::string>& words, const Filter& filter,
                const std::vector<env::Root>& roots, bool uninstalled) {
    const store::Store& store = context.store();
    auto installs = words.empty() ? visible_installs(context) : Installs();
    const auto specs = spec::Spec::parse_arguments(words);
    for (const auto& wanted : specs) {
        std::ranges::move(store.matching(wanted), std::back_inserter(installs));
    }
    if (context.environment() != nullptr) keep_below(roots, installs);
    for (const auto& node :
         spec::postorder(uninstalled ? env::nodes_of(roots) : std::vector<spec::NodePtr>())) {
        const auto matches = [&](const spec::Spec& wanted) {
            return node->satisfies(wanted, provides_in(context));
        };
        if (!store.has(*node) && (specs.empty() || std::ranges::any_of(specs, matches)))
            installs.push_back({node});
    }
    if (installs.empty() && specs.size() == 1)
        some_installs(context, specs[0]);  // says what is near
    std::erase_if(installs, [&](const auto& install) { return filter.rejects(install); });
    if (installs.empty() && !words.empty()) {
        throw Error("no installed package matches " + join(words, " "));
    }
    sort_installs(installs);
    return installs;
}

// Each spec of the manifest, and whether it is locked and installed.
std::string roots_text(Context& context, const env::Lock& lock, std::size_t hash_length) {
    const std::vector<env::Root> roots = manifest_roots(context, lock);
    std::string text = fmt::format("==> In environment {}\n==> {}\n",
                                   environment_name(context, context.required_environment().folder),
                                   plural(roots.size(), "root spec"));
    for (const env::Root& root : roots) {
        const bool is_installed = root.node && context.store().has(*root.node);
        text += !is_installed ? " -  " : root.node->external ? "[e] " : "[+] ";
        if (hash_length > 0)
            text +=
                (root.node ? root.node->hash : std::string(32, '-')).substr(0, hash_length) + ' ';
        text += root.wanted.str() + '\n';
    }
    return text;
}

int run_find(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::optional<std::string> pattern;
    std::optional<bool> groups;
    Filter filter;
    std::size_t hash_length = 0;
    bool json = false;
    bool variants = false;
    bool flags = false;
    bool namespaces = false;
    bool dependencies = false;
    bool paths = false;
    bool only_roots = false;
    bool uninstalled = false;
    args.example("weft find -lv openmpi");
    args.example("weft find --format '{name} {prefix}' ^ucx");
    args.option("--format", "FORMAT", pattern, "print each like this, such as '{name}{@version}'");
    args.flag(
        "-H,--hashes", [&] { pattern = "{/hash}"; }, "print only /HASH for each");
    args.flag("--json", json, "print a list of spec.json nodes");
    args.flag(
        "-l,--long", [&] { hash_length = std::max<std::size_t>(hash_length, 7); },
        "show the start of each hash");
    args.flag(
        "-L,--very-long", [&] { hash_length = std::string::npos; }, "show whole hashes");
    args.flag("-v,--variants", variants, "show variants");
    args.flag("-f,--show-flags", flags, "show compiler flags");
    args.flag("-N,--namespaces", namespaces, "show each recipe's repository");
    args.flag("-d,--deps", dependencies, "show dependencies too");
    args.flag("-p,--paths", paths, "show prefixes");
    args.flag(
        "--groups", [&] { groups = true; }, "group by architecture and compiler");
    args.flag(
        "--no-groups", [&] { groups = false; }, "do not");
    args.flag("-x,--explicit", filter.only_explicit, "only what was asked for by name");
    args.flag("-X,--implicit", filter.only_implicit, "only what came as a dependency");
    args.flag("-e,--external", filter.only_external, "only externals");
    args.flag("--loaded", filter.only_loaded, "only what this shell has loaded");
    args.flag("-r,--only-roots", only_roots, "in an environment, only its roots");
    args.flag("-c,--show-concretized", uninstalled, "in an environment, also what is only locked");
    args.positional("INSTALLED_SPEC", words, "only what matches one of these");
    args.exclusive({"--format", "--hashes", "--json"});
    args.exclusive({"--explicit", "--implicit"});
    args.parse();

    const env::Environment* environment = context.environment();
    const env::Lock lock = environment ? env::Lock::read(environment->lock_file()) : env::Lock();
    auto installs = search(context, words, filter, lock.all(), uninstalled);
    if (environment != nullptr && !json && !pattern) {
        fmt::print("{}{}", roots_text(context, lock, hash_length),
                   only_roots || installs.empty() ? "" : "\n");
        if (only_roots) return 0;
    } else if (environment != nullptr && only_roots) {
        const Hashes roots = hashes_below(lock.all(), 0);
        std::erase_if(installs, [&](const auto& each) { return !roots.contains(each.node->hash); });
    }
    if (json) {
        print_nodes_as_json(nodes_to_list(installs, dependencies));
        return 0;
    }
    const auto usual = fmt::format("{}{{@version}}{}{}", namespaces ? "{fullname}" : "{name}",
                                   variants ? "{variants}" : "", flags ? " {compiler_flags}" : "");
    const Listing listing{context.store(), pattern.value_or(usual), hash_length, dependencies,
                          paths};
    const bool in_groups = groups.value_or(!pattern);
    fmt::print("{}", in_groups ? listing.grouped(installs) : listing.plain(installs));
    if (in_groups && listing.terminal.is_tty) {
        std::fflush(stdout);
        info(plural(installs.size(), filter.only_loaded ? "loaded package" : "installed package"));
    }
    return 0;
}

}  // namespace

extern const Command find_command{"find", "list installed packages", run_find};

}  // namespace weft::cli

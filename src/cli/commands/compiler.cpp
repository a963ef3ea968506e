#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/compilers.hpp"
#include "cli/context/context.hpp"
#include "cli/output/json.hpp"
#include "config/change.hpp"
#include "config/place.hpp"
#include "config/solver_settings.hpp"
#include "recipe/detect.hpp"
#include "recipe/index.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

int run_compiler_find(Arguments& args, Context& context) {
    std::string scope;
    recipe::Search search;
    args.example("weft compiler find /opt/gcc-14");
    args.option("--scope", "SCOPE", scope,
                "add them to this scope, not the environment or the user's");
    args.positional("FOLDER", search.folders, "search these, and their bin/, instead of PATH");
    args.parse();

    const fs::path place = config::place_of(config::scope_named(context.scopes(), scope));
    for (const std::string& each : search.folders) {
        if (!fs::is_directory(each)) throw Error(fmt::format("{}: no such folder", each));
    }
    if (search.folders.empty()) search.folders = recipe::folders_on_path();
    search.packages = recipe::detectable_compilers(context.index());
    if (search.packages.empty()) {
        throw Error("no repository has a recipe for a compiler", "see `weft repo list`");
    }

    const auto& packages = context.configured_packages();
    const auto known = compilers_in(packages, context.index());
    auto found = recipe::detect(context.python(), search);
    std::erase_if(found, [&](const config::FoundExternal& compiler) {
        const spec::Spec spec = config::external_from(compiler, {}).spec;
        return std::ranges::any_of(known,
                                   [&](const auto* old) { return spec.satisfies(old->spec); });
    });
    const auto added = config::add_externals(place, found);
    if (added.empty()) {
        info("Found no new compilers");
        return 0;
    }
    info(fmt::format("Added {} to {}", plural(added.size(), "new compiler"),
                     config::file_of(place, "packages").native()));
    for (const std::string& label : labels_of(added)) fmt::print("{}\n", label);
    return 0;
}

config::Packages packages_in_scope(Context& context, const std::optional<std::string>& scope) {
    config::Scopes scopes = context.scopes();
    if (scope) scopes.list = {config::scope_named(context.scopes(), *scope)};
    return config::read_packages(scopes);
}

int run_compiler_list(Arguments& args, Context& context) {
    std::optional<std::string> scope;
    args.example("weft compiler list");
    args.option("--scope", "SCOPE", scope, "show only those of this scope");
    bool json = false;
    args.flag("--json", json, "print the list as JSON");
    args.parse();

    const config::Packages packages = packages_in_scope(context, scope);
    std::vector<std::vector<std::string>> rows;
    for (const config::External* compiler : compilers_in(packages, context.index())) {
        rows.push_back({label_of(*compiler), compiler->location.prefix, compiler->origin.str()});
    }
    for (const std::string_view name : context.index().tagged("compiler")) {
        for (const spec::NodePtr& node : context.store().installed(name)) {
            if (node->external || scope) continue;
            rows.push_back({node->name + "@" + node->version.str(), context.store().prefix(*node),
                            "installed"});
        }
    }
    if (rows.empty()) info("No compilers yet; `weft compiler find` looks for them");
    std::ranges::sort(rows);
    if (json) {
        print_json(records({"spec", "prefix", "origin"}, rows));
        return 0;
    }
    // Scripts get the names alone, as from Spack.
    if (!Terminal::of(STDOUT_FILENO).is_tty) {
        for (auto& row : rows) row.resize(1);
    }
    fmt::print("{}", table(rows));
    return 0;
}

void erase_compiler(config::Document& document, const config::External& compiler) {
    const std::string& name = compiler.spec.name;
    const config::Document::Path path{"packages", name, "externals"};
    const config::Value* externals = document.find(path);
    for (std::size_t at = 0; externals != nullptr && at < externals->items.size(); ++at) {
        const std::string& written = externals->items[at].required("spec").text();
        if (config::external_from({name, written}, {}).spec.str() != compiler.spec.str()) continue;
        if (externals->items.size() > 1) return document.erase(path, at);
        config::remove_setting(document, join(path, ":"));  // and the keys that it leaves empty
        return;
    }
    throw Error(compiler.origin, label_of(compiler) + " is written in an older form",
                "delete its entry there");
}

int run_compiler_remove(Arguments& args, Context& context) {
    std::optional<std::string> scope;
    std::string text;
    bool all = false;
    args.example("weft compiler remove gcc@12.2.0");
    args.flag("-a,--all", all, "remove every compiler that matches");
    args.option("--scope", "SCOPE", scope, "look only in this scope");
    args.positional("SPEC", text, "the compiler to forget; its files stay", Presence::required);
    args.parse();

    const spec::Spec wanted = spec::Spec::parse(text);
    const config::Packages packages = packages_in_scope(context, scope);
    auto matches = compilers_in(packages, context.index());
    std::erase_if(matches, [&](const auto* each) { return !each->spec.satisfies(wanted); });
    if (matches.empty())
        throw Error(fmt::format("no compiler matches '{}'", text), "see `weft compiler list`");
    if (matches.size() > 1 && !all) {
        std::string message = fmt::format("several compilers match '{}':", text);
        for (const auto* each : matches)
            message += fmt::format("\n  {}  {}", label_of(*each), each->origin.str());
        throw Error(message, "name one, or remove them all with -a");
    }
    // Every removal is tried before any is written.
    for (const bool writing : {false, true}) {
        for (const auto* each : matches) {
            config::edit_section(each->origin.file, "packages", [&](config::Document& document) {
                erase_compiler(document, *each);
                return writing;
            });
            if (writing)
                info(fmt::format("Removed {} from {}", label_of(*each), each->origin.file));
        }
    }
    return 0;
}

int run_compiler(Arguments& args, Context& context) {
    args.example("weft compiler find");
    return args.dispatch(
        {{"find", "look for compilers and add them to packages.yaml", run_compiler_find, "add"},
         {"list", "list the compilers that a solve can use", run_compiler_list, "ls"},
         {"remove", "take a compiler out of the settings", run_compiler_remove, "rm"}},
        context);
}

}  // namespace

extern const Command compiler_command{"compiler", "find, list and remove compilers", run_compiler};

}  // namespace weft::cli

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/output/listing.hpp"
#include "config/place.hpp"
#include "config/solver_settings.hpp"
#include "recipe/detect.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

struct ExternalChoice {
    std::vector<std::string> names;
    std::vector<std::string> tags;
    std::vector<std::string> excluded;
    bool all = false;
};

std::set<std::string_view> with_tags(const recipe::Index& index,
                                     const std::vector<std::string>& tags) {
    std::set<std::string_view> names;
    for (const auto& tag : tags) {
        for (const auto name : index.tagged(tag)) names.insert(name);
    }
    return names;
}

std::vector<std::string> packages_to_seek(const recipe::Index& index, ExternalChoice choice) {
    for (const auto& tag : choice.tags) {
        if (index.tagged(tag).empty()) throw Error(fmt::format("no recipe has the tag '{}'", tag));
    }
    if (choice.all) choice.tags.clear();
    if (!choice.all && choice.names.empty() && choice.tags.empty())
        choice.tags = {"core-packages", "build-tools"};
    const auto tagged = with_tags(index, choice.tags);
    const auto detectable = with_tags(index, {"detectable"});
    if (choice.names.empty()) choice.names.assign(detectable.begin(), detectable.end());

    std::vector<std::string> sought;
    for (const std::string& full_name : choice.names) {
        const auto dot = full_name.rfind('.');
        const std::string name = full_name.substr(dot + 1);
        if (!choice.tags.empty() && !tagged.contains(name)) continue;
        if (std::ranges::count(choice.excluded, name) +
                std::ranges::count(choice.excluded, full_name) !=
            0)
            continue;
        const auto& tags =
            index.get(name, dot == std::string::npos ? "" : full_name.substr(0, dot)).tags;
        if (std::ranges::find(tags, "detectable") == tags.end()) {
            throw Error(fmt::format("the recipe of {} does not say how to find it", name),
                        "write it under `externals` in packages.yaml; `weft external list` shows "
                        "those that can be found");
        }
        sought.push_back(full_name);
    }
    return sought;
}

bool is_configured(const config::FoundExternal& found, const config::Packages& packages) {
    const config::Package* package = packages.find(found.name);
    const auto text = config::external_from(found, {}).spec.str();
    return package != nullptr && std::ranges::any_of(package->externals, [&](const auto& old) {
               return old.spec.str() == text;
           });
}

void forbid_building(const fs::path& place, const std::vector<config::FoundExternal>& found) {
    config::edit_section(place, "packages", [&](config::Document& document) {
        for (const auto& each : found)
            document.set({"packages", each.name, "buildable"}, config::Value::of("false"));
        return !found.empty();
    });
}

int run_external_find(Arguments& args, Context& context) {
    ExternalChoice choice;
    recipe::Search search;
    std::string scope;
    bool not_buildable = false;
    args.example("weft external find --not-buildable -p /opt/cmake cmake");
    args.flag("--all", choice.all, "look for every package that can be found");
    args.option("-t,--tag", "TAG", choice.tags, "look for those with this tag");
    args.option("--exclude", "NAME", choice.excluded, "do not look for this one");
    args.option("-p,--path", "FOLDER", search.folders,
                "search this prefix or folder, and no others");
    args.flag("--not-buildable", not_buildable, "never build what is found");
    args.option("--scope", "SCOPE", scope,
                "change this scope, and not the environment or the user's");
    args.positional("PACKAGE", choice.names,
                    "by default, those tagged core-packages or build-tools");
    args.parse();

    const auto place = config::place_of(config::scope_named(context.scopes(), scope));
    for (const std::string& each : search.folders) {
        if (!fs::is_directory(each)) throw Error(fmt::format("{}: no such folder", each));
    }
    search.with_loader_path = search.folders.empty();
    if (search.folders.empty()) search.folders = recipe::folders_on_path();
    const auto& packages = context.configured_packages();
    search.packages = packages_to_seek(context.index(), std::move(choice));

    std::vector<config::FoundExternal> found;
    if (!search.packages.empty()) found = recipe::detect(context.python(), search);
    auto fresh = found;
    std::erase_if(fresh, [&](const auto& each) { return is_configured(each, packages); });
    const auto added = config::add_externals(place, fresh);
    if (not_buildable) forbid_building(place, found);
    if (added.empty()) {
        info("Found no new externals");
        return 0;
    }
    info(fmt::format("Added {} to {}", plural(added.size(), "new external"),
                     config::file_of(place, "packages").string()));
    std::vector<std::vector<std::string>> rows;
    rows.reserve(added.size());
    for (const auto& each : added) rows.push_back({each.spec, each.prefix});
    fmt::print("{}", table(rows));
    return 0;
}

int run_external_list(Arguments& args, Context& context) {
    args.example("weft external list");
    ListOutput output(args);
    args.parse();
    const auto detectable = with_tags(context.index(), {"detectable"});
    output.names({detectable.begin(), detectable.end()});
    return 0;
}

int run_external(Arguments& args, Context& context) {
    args.example("weft external find cmake perl");
    return args.dispatch(
        {{"find", "look for packages on this host, and add them to packages.yaml",
          run_external_find},
         {"list", "list the packages that can be looked for", run_external_list, "ls"}},
        context);
}

}  // namespace

extern const Command external_command{"external", "find packages that this host has", run_external};

}  // namespace weft::cli

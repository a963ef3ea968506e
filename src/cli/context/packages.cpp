#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/context/compilers.hpp"
#include "cli/context/context.hpp"
#include "cli/context/external_modules.hpp"
#include "cli/context/host_libraries.hpp"
#include "config/idle.hpp"
#include "config/settings.hpp"
#include "config/solver_settings.hpp"
#include "env/develop.hpp"
#include "recipe/detect.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

using Found = std::vector<config::FoundExternal>;

Found search_path(Context& context, std::vector<std::string> names) {
    return recipe::detect_cached(context.python(), {std::move(names), recipe::folders_on_path()},
                                 context.settings().misc_cache / "found");
}

config::External& add(config::Packages& packages, const config::FoundExternal& found) {
    return packages.named[found.name].externals.emplace_back(
        config::external_from(found, {"found on PATH"}));
}

// Compilers go into the user's settings, so that a later change of PATH does not change answers.
void add_first_compilers(Context& context, config::Packages& packages) {
    if (!compilers_in(packages, context.unchecked_index()).empty()) return;
    const recipe::Index& index = context.index();
    std::vector<std::string> names = recipe::detectable_compilers(index);
    if (names.empty() || !compilers_in(packages, index).empty()) return;

    const Found found = search_path(context, std::move(names));
    if (found.empty()) {
        warn("no compiler is configured or on PATH; `weft compiler find FOLDER` adds one");
        return;
    }
    const auto& folder = context.scopes().folder("user");
    try {
        if (const Found added = config::add_externals(folder, found); !added.empty()) {
            info(fmt::format("Found {} and added {} to {}", join(labels_of(added), ", "),
                             added.size() == 1 ? "it" : "them",
                             (folder / "packages.yaml").native()));
        }
    } catch (const Error& error) {
        warn(fmt::format("the compilers that were found are not saved: {}", error.what()));
    }
    for (const auto& compiler : found) add(packages, compiler);
}

void add_build_tools(Context& context, config::Packages& packages) {
    if (std::ranges::none_of(context.python().repositories(), &recipe::Repository::embedded))
        return;
    for (const auto& tool : search_path(context, {})) {
        const auto& present = packages.named[tool.name].externals;
        const bool configured = !present.empty() && !present.front().found_automatically;
        if (!configured) add(packages, tool).found_automatically = true;
    }
}

}  // namespace

std::vector<config::External> search_host(Context& context, std::string_view name) {
    std::vector<config::External> externals;
    for (const auto& found : search_path(context, {std::string(name)})) {
        externals.push_back(config::external_from(found, {"found on this host"}));
        externals.back().found_automatically = true;
    }
    return externals;
}

const config::Packages& Context::packages() {
    return once(packages_, [&] {
        config::warn_of_idle_settings(scopes());
        config::Packages packages = config::read_packages(scopes());
        add_first_compilers(*this, packages);
        add_build_tools(*this, packages);
        if (environment() != nullptr) env::require_developed(env::read_develop(scopes()), packages);
        locate_by_modules(*this, packages);
        return packages;
    });
}

}  // namespace weft::cli

#include "config/scopes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "config/variables.hpp"

namespace weft::config {
namespace {

fs::path xdg_folder(const char* variable, const char* usual) {
    // The XDG rules say that a relative path is to be ignored.
    if (const auto set = get_env(variable); set && set->starts_with('/')) {
        return fs::path(*set) / "weft";
    }
    const Expansion folder = expand_variables(usual, {});
    if (!folder.unset.empty()) throw Error("this user has no home folder", "set WEFT_HOME");
    return fs::path(folder.text) / "weft";
}

}  // namespace

Home Home::from_environment() {
    if (const auto set = get_env("WEFT_HOME")) {
        const fs::path home = normal_path(fs::absolute(*set));
        return {.config = home / "config",
                .data = home,
                .cache = home / "cache",
                .stage = home / "stage"};
    }
    const fs::path cache = xdg_folder("XDG_CACHE_HOME", "~/.cache");
    return {
        .config = xdg_folder("XDG_CONFIG_HOME", "~/.config"),
        .data = xdg_folder("XDG_DATA_HOME", "~/.local/share"),
        .cache = cache,
        .stage = cache / "stage",
        .system_config = "/etc/weft",
    };
}

Scopes Scopes::standard(Home home, const std::vector<std::string>& extra) {
    std::vector<Scope> list;
    if (!home.system_config.empty()) list.push_back({"system", home.system_config});
    list.push_back({"user", home.config});
    for (const std::string& folder : extra) {
        std::error_code ignored;
        if (!fs::is_directory(folder, ignored)) {
            throw Error(fmt::format("-C {}: no such folder", folder),
                        "a scope is a folder with files such as packages.yaml");
        }
        list.push_back({"command line", normal_path(fs::absolute(folder))});
    }
    return {.home = std::move(home), .list = std::move(list)};
}

const fs::path& Scopes::folder(const std::string& name) const {
    const auto found = std::ranges::find(list.rbegin(), list.rend(), name, &Scope::name);
    if (found != list.rend()) return found->folder;
    throw Error(fmt::format("there is no scope '{}'", name),
                home.system_config.empty() ? "with WEFT_HOME set, the only one is user"
                                           : "the scopes are user and system");
}

}  // namespace weft::config

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "cli/context/outside.hpp"
#include "config/catalog.hpp"
#include "config/change.hpp"
#include "config/mirrors.hpp"
#include "config/settings.hpp"
#include "config/solver_settings.hpp"
#include "env/environment.hpp"

namespace weft::cli {
namespace {

// A file such as package.yaml or packages.yml would otherwise be passed over in silence.
void warn_of_misnamed_files(const std::filesystem::path& folder) {
    const auto& sections = config::section_names();
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        const std::filesystem::path& file = entry.path();
        const std::string stem = file.stem();
        const bool is_yaml = file.extension() == ".yaml";
        if (is_yaml ? std::ranges::count(sections, stem) > 0 : file.extension() != ".yml") continue;
        for (const std::string& meant : nearest(stem, sections, 1))
            warn(fmt::format("{}: weft ignores this file; did you mean {}.yaml?", file.native(),
                             meant));
    }
}

// It stands where a file's name would, and the option's number where the line would.
constexpr const char* setting_option = "--config";

void mark_origin(config::Value& value, const std::shared_ptr<const config::Source>& source,
                 int number) {
    value.source = source;
    value.at = value.key_at = {.line = number, .column = 1};
    for (config::Value& item : value.items) mark_origin(item, source, number);
}

// A scope with no folder.
config::Scope scope_of_setting(const std::string& setting, int number) {
    config::Value sections = config::parse_setting(setting);
    mark_origin(sections,
                std::make_shared<config::Source>(config::Source{setting_option, setting_option}),
                number);
    config::refuse_unknown_sections(sections);
    if (const config::Value& section = sections.items.front(); section.key == "include")
        throw section.error("-c cannot include", "name the folder with -C");
    return {
        setting_option, {}, std::make_shared<config::Value>(std::move(sections)), setting_option};
}

}  // namespace

const config::Scopes& Context::scopes() {
    return once(scopes_, [&] {
        auto scopes = config::Scopes::standard(config::Home::from_environment(), options_.scopes);
        if (const env::Environment* active = environment()) {
            scopes.home.environment = active->folder;
            scopes.list.insert(
                scopes.list.end() - std::ssize(options_.scopes),
                {"env", active->folder, std::make_shared<config::Value>(active->manifest),
                 active->manifest_file()});
        }
        scopes.embedded_repo = layout().recipes() / "spack_repo/weft";
        scopes.warn = [said =
                           std::make_shared<std::set<std::string>>()](const std::string& message) {
            if (said->insert(message).second) warn(message);  // a section may be read twice
        };
        config::add_includes(scopes, [&](const auto& remote) { fetch_include(remote, offline()); });
        for (const config::Scope& scope : scopes.list) {
            if (!scope.sections) warn_of_misnamed_files(scope.folder);
        }
        for (int number = 0; const std::string& setting : options_.settings)
            scopes.list.push_back(scope_of_setting(setting, ++number));
        return scopes;
    });
}

Context Context::under(const config::Value& sections) {
    const config::Scopes& below = scopes();
    Context other = *this;
    other.scopes_ = std::make_shared<config::Scopes>(below);
    other.scopes_->list.push_back(
        {"group", below.home.environment, std::make_shared<config::Value>(sections)});
    other.settings_ = nullptr;
    other.concretizer_ = nullptr;
    other.toolchains_ = nullptr;
    other.configured_packages_ = nullptr;
    other.packages_ = nullptr;
    return other;
}

const config::Settings& Context::settings() {
    return once(settings_, [&] { return config::read_settings(scopes()); });
}

const std::vector<config::Repo>& Context::repos() {
    return once(repos_, [&] { return config::read_repos(scopes()); });
}

const std::vector<config::Mirror>& Context::mirrors() {
    return once(mirrors_, [&] { return config::read_mirrors(scopes()); });
}

const config::Concretizer& Context::concretizer() {
    return once(concretizer_, [&] {
        auto concretizer = config::read_concretizer(scopes());
        concretizer.allow_deprecated = settings().deprecated;
        return concretizer;
    });
}

const config::Toolchains& Context::toolchains() {
    return once(toolchains_, [&] { return config::read_toolchains(scopes()); });
}

const config::Packages& Context::configured_packages() {
    return once(configured_packages_, [&] { return config::read_packages(scopes()); });
}

}  // namespace weft::cli

#include "env/view_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/section.hpp"
#include "env/shell.hpp"

namespace weft::env {
namespace {

using config::Value;

bool is_yes_or_no(const Value& value) {
    constexpr std::array words{"true", "false", "yes", "no", "on", "off"};
    return value.is(Value::Kind::scalar) && !value.quoted &&
           std::ranges::count(words, to_lower(value.scalar)) > 0;
}

// From the environment's folder, even if an included file says it.
fs::path view_root(const config::Section& section, const Value& value, const fs::path& base) {
    const std::string text = section.expanded(value);
    if (text.empty() || is_yes_or_no(value)) throw value.mistyped("a path");
    return normal_path(base / text);
}

std::vector<spec::Spec> specs_listed(const Value& view, std::string_view key) {
    std::vector<spec::Spec> specs;
    if (const Value* list = view.find(key)) {
        std::ranges::transform(list->elements(), std::back_inserter(specs), config::spec_of);
    }
    return specs;
}

std::vector<ViewSettings::Projection> view_projections(const config::Section& section,
                                                       const Value& map) {
    std::vector<ViewSettings::Projection> projections;
    for (const Value& entry : map.entries()) {
        if (entry.key == "all") continue;
        projections.push_back({config::spec_in_key(entry), section.expanded(entry)});
    }
    if (const Value* all = map.find("all")) projections.push_back({{}, section.expanded(*all)});
    return projections;
}

ViewSettings read_view(const config::Section& section, const Value& entry, const fs::path& base) {
    if (!entry.is(Value::Kind::map)) return {entry.key, view_root(section, entry, base)};
    config::refuse_unknown_keys(entry, {"root", "select", "exclude", "group", "link", "link_type",
                                        "link_dirs", "projections"});
    ViewSettings view{entry.key, view_root(section, entry.required("root"), base),
                      specs_listed(entry, "select"), specs_listed(entry, "exclude")};
    if (const Value* groups = entry.find("group")) view.groups = groups->texts();
    if (const Value* map = entry.find("projections")) {
        view.projections = view_projections(section, *map);
    }
    if (const Value* link = entry.find("link")) {
        const std::array<spec::DepTypes, 3> types{view.follow, spec::dep::run, 0};
        view.follow = types.at(link->choice({"all", "run", "roots"}));
    }
    if (const Value* type = entry.find("link_type")) {
        constexpr std::array types{LinkType::symlink,  LinkType::symlink,  LinkType::symlink,
                                   LinkType::hardlink, LinkType::hardlink, LinkType::copy,
                                   LinkType::copy};
        view.link_type = types.at(
            type->choice({"symlink", "add", "soft", "hardlink", "hard", "copy", "relocate"}));
    }
    if (const Value* whole = entry.find("link_dirs")) view.link_dirs = whole->boolean();
    return view;
}

std::string variable_name(const std::string& name, const Value& place) {
    if (is_variable_name(name)) return name;
    throw place.error(fmt::format("'{}' cannot be the name of a shell variable", name));
}

}  // namespace

std::string ViewSettings::str() const {
    std::string text = fmt::format("{} {} {} {}", root.native(), static_cast<int>(follow),
                                   static_cast<int>(link_type), link_dirs);
    for (const auto& wanted : select) text += "\n+" + wanted.str();
    for (const auto& unwanted : exclude) text += "\n-" + unwanted.str();
    for (const auto& group : groups) text += "\n#" + group;
    for (const auto& [when, pattern] : projections) text += "\n>" + when.str() + ' ' + pattern;
    return text;
}

std::vector<ViewSettings> read_views(const config::Scopes& scopes, const Environment& environment) {
    const config::Section section(scopes, "view");
    const Value& written = section.root();
    if (written.is(Value::Kind::list)) throw written.mistyped("true, false, a path or a map");
    if (is_yes_or_no(written)) {
        if (!written.boolean()) return {};
    } else if (written.is(Value::Kind::scalar)) {
        return {{default_view, view_root(section, written, environment.folder)}};
    }
    if (written.items.empty()) return {{default_view, environment.state_folder() / "view"}};

    std::vector<ViewSettings> views;
    for (const Value& entry : written.items) {
        ViewSettings view = read_view(section, entry, environment.folder);
        for (const ViewSettings& other : views) {
            const std::string ours = view.root / "";
            const std::string theirs = other.root / "";
            if (!ours.starts_with(theirs) && !theirs.starts_with(ours)) continue;
            throw entry.error(
                fmt::format("the roots of the views '{}' and '{}' overlap", other.name, view.name));
        }
        views.push_back(std::move(view));
    }
    return views;
}

std::vector<Change> read_env_vars(const config::Scopes& scopes) {
    using Kind = Change::Kind;
    const config::Section section(scopes, "env_vars");
    config::refuse_unknown_keys(section.root(),
                                {"set", "unset", "prepend_path", "append_path", "remove_path"});
    std::vector<Change> changes;
    for (const Value& operation : section.root().entries()) {
        if (operation.key == "unset") {
            for (const Value& name : operation.elements()) {
                changes.push_back({Kind::unset, variable_name(name.text(), name)});
            }
            continue;
        }
        const Kind kind = operation.key == "set"            ? Kind::set
                          : operation.key == "prepend_path" ? Kind::prepend_path
                          : operation.key == "append_path"  ? Kind::append_path
                                                            : Kind::remove_path;
        for (const Value& entry : operation.entries()) {
            changes.push_back({kind, variable_name(entry.key, entry), entry.text()});
        }
    }
    return changes;
}

}  // namespace weft::env

#include "config/modules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "config/catalog.hpp"
#include "config/section.hpp"

namespace weft::config {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

constexpr auto usual_inspections = std::to_array<NamePair>({
    {"./bin", "PATH"},
    {"./man", "MANPATH"},
    {"./share/man", "MANPATH"},
    {"./share/aclocal", "ACLOCAL_PATH"},
    {"./lib/pkgconfig", "PKG_CONFIG_PATH"},
    {"./lib64/pkgconfig", "PKG_CONFIG_PATH"},
    {"./share/pkgconfig", "PKG_CONFIG_PATH"},
    {"./", "CMAKE_PREFIX_PATH"},
});

constexpr auto renamed_module_keys = std::to_array<NamePair>({
    {"blacklist", "exclude"},
    {"whitelist", "include"},
    {"blacklist_implicits", "exclude_implicits"},
    {"environment_blacklist", "exclude_env_vars"},
});

// These stood at the top before there were named sets.
constexpr auto keys_of_a_set =
    std::to_array<std::string_view>({"enable", "roots", "arch_folder", "use_view", "tcl", "lmod"});

Value default_modules() {
    Value inspections = Value::map();
    for (const auto& [folder, variable] : usual_inspections) {
        inspections.items.push_back(
            Value::list({Value::of(std::string(variable))}).named(std::string(folder)));
    }
    Value lmod = Value::map({Value::list({Value::of("mpi")}).named("hierarchy")}).named("lmod");
    return Value::map({std::move(inspections).named("prefix_inspections"),
                       Value::map({std::move(lmod)}).named("default")});
}

// What one scope's file says in older words.
struct OldWords {
    std::vector<std::string> readings;
    Origin first;

    void add(const Value& where, const std::string& reading) {
        if (readings.empty()) first = where.origin();
        if (std::ranges::count(readings, reading) == 0) readings.push_back(reading);
    }
};

void rename_module_keys(Value& map, OldWords& old) {
    if (!map.is(Value::Kind::map)) return;
    Value present = map;
    present.items.clear();
    for (Value& entry : map.items) {
        const auto* renamed = std::ranges::find(renamed_module_keys, entry.key, &NamePair::first);
        if (renamed != renamed_module_keys.end()) {
            old.add(entry, fmt::format("'{}' as '{}'", renamed->first, renamed->second));
            entry.key = renamed->second;
        }
        rename_module_keys(entry, old);
        const auto same = std::ranges::find(present.items, entry.key, &Value::key);
        if (same == present.items.end()) {
            present.items.push_back(std::move(entry));
        } else {
            merge_into(*same, std::move(entry));
        }
    }
    map = std::move(present);
}

bool belongs_to_a_set(const Value& entry) {
    return std::ranges::count(keys_of_a_set, entry.key) > 0;
}

void move_into_default_set(Value& modules, OldWords& old) {
    const auto is_stray = [](const Value& entry) {
        // A set may itself be called "lmod".
        return belongs_to_a_set(entry) &&
               (entry.key == "roots" || std::ranges::none_of(entry.items, belongs_to_a_set));
    };
    Value set = Value::map().named("default");
    std::ranges::copy_if(modules.items, std::back_inserter(set.items), is_stray);
    if (set.items.empty()) return;
    old.add(set.items.front(), "the settings outside any set as those of 'default'");
    std::erase_if(modules.items, is_stray);
    modules.items.insert(modules.items.begin(), std::move(set));  // twins are merged next
}

OldWords modernise_modules(Value& modules) {
    OldWords old;
    if (!modules.is(Value::Kind::map)) return old;
    move_into_default_set(modules, old);
    rename_module_keys(modules, old);
    return old;
}

}  // namespace

Section modules_section(const Scopes& scopes) {
    return {scopes, "modules", default_modules(), [](Value& part) { modernise_modules(part); }};
}

void warn_of_old_module_keys(const Scopes& scopes) {
    for (const Scope& scope : scopes.list) {
        Value part = part_of(scope, "modules");
        const OldWords old = modernise_modules(part);
        if (old.readings.empty() || !scopes.warn) continue;
        scopes.warn(
            fmt::format("{}: weft reads {}", old.first.str(), join(old.readings, ", and ")));
    }
}

std::vector<Inspection> inspections_in(const Value& prefix_inspections) {
    std::vector<Inspection> inspections;
    for (const Value& entry : prefix_inspections.entries()) {
        std::string folder = std::filesystem::path("/" + entry.key).lexically_normal();
        while (folder.ends_with('/')) folder.pop_back();
        for (std::string& variable : entry.texts()) {
            Inspection inspection{folder, std::move(variable)};
            if (std::ranges::count(inspections, inspection) == 0)  // `bin` beside `./bin`
                inspections.push_back(std::move(inspection));
        }
    }
    return inspections;
}

std::vector<Inspection> read_prefix_inspections(const Scopes& scopes) {
    const Section section = modules_section(scopes);
    const Value* written = section.root().find("prefix_inspections");
    return written == nullptr ? std::vector<Inspection>() : inspections_in(*written);
}

}  // namespace weft::config

#include "modules/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "config/install_tree.hpp"
#include "config/section.hpp"

namespace weft::modules {
namespace {

using config::Section;
using config::Value;

// Any other key under a kind is a spec.
constexpr std::string_view keys_of_a_kind =
    "hash_length projections naming_scheme include exclude exclude_implicits hide_implicits "
    "defaults verbose all core_compilers core_specs hierarchy filter_hierarchy_specs";

constexpr auto old_fields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"${PACKAGE}", "{name}"},
    {"${VERSION}", "{version}"},
    {"${COMPILERNAME}", "{compiler.name}"},
    {"${COMPILERVER}", "{compiler.version}"},
});

Pattern pattern_of(std::string text, const Value& place) {
    for (const auto& [old, present] : old_fields) text = replace_all(text, old, present);
    return {std::move(text), place.origin()};
}

Pattern pattern_of(const Value& value) {
    return pattern_of(value.text(), value);
}

std::optional<Reach> reach_under(const Value& rule, std::string_view key) {
    const Value* value = rule.find(key);
    if (value == nullptr) return std::nullopt;
    return static_cast<Reach>(value->choice({"none", "run", "direct", "all"}));
}

std::vector<Edit> read_edits(Section& section, const Value& environment) {
    using Op = env::Change::Kind;
    section.check_keys(environment, {"set", "unset", "prepend_path", "append_path", "remove_path"});
    std::vector<Edit> edits;
    for (const Value& group : environment.entries()) {
        if (group.key == "unset") {
            for (const Value& name : group.one_or_more())
                edits.push_back({Op::unset, pattern_of(name)});
            continue;
        }
        const Op kind = group.key == "set"            ? Op::set
                        : group.key == "prepend_path" ? Op::prepend_path
                        : group.key == "append_path"  ? Op::append_path
                                                      : Op::remove_path;
        for (const Value& entry : group.entries())
            edits.push_back({kind, pattern_of(entry.key, entry), pattern_of(entry)});
    }
    return edits;
}

Rule read_rule(Section& section, const Value& written, Kind kind) {
    section.check_keys(
        written,
        {"autoload", "prerequisites", "conflict", "load", "suffixes", "filter", "environment"},
        {"template", "context"});
    Rule rule{.starts_afresh = written.merge == Value::Merge::replace,
              .autoload = reach_under(written, "autoload"),
              .prerequisites = reach_under(written, "prerequisites")};
    if (kind == Kind::lmod && rule.prerequisites.value_or(Reach::none) != Reach::none) {
        section.pass_over(written.required("prerequisites"), "lmod:prerequisites");
        rule.prerequisites.reset();  // as Spack does; to demand them would stop loads that work
    }
    if (const Value* conflicts = written.find("conflict")) {
        for (const Value& each : conflicts->one_or_more())
            rule.conflicts.push_back(pattern_of(each));
    }
    if (const Value* loads = written.find("load")) rule.loads = loads->texts();
    if (const Value* suffixes = written.find("suffixes")) {
        for (const Value& entry : suffixes->entries())
            rule.suffixes.emplace_back(config::spec_in_key(entry), pattern_of(entry));
    }
    if (const Value* filter = written.find("filter")) {
        section.check_keys(*filter, {"exclude_env_vars"});
        if (const Value* names = filter->find("exclude_env_vars"))
            rule.dropped_variables = names->texts();
    }
    if (const Value* environment = written.find("environment"))
        rule.edits = read_edits(section, *environment);
    return rule;
}

void read_rules(Section& section, const Value& written, Settings& settings) {
    if (const Value* all = written.find("all"))
        settings.rules.emplace_back(spec::Spec(), read_rule(section, *all, settings.kind));
    const auto keys = split_words(keys_of_a_kind);
    for (const Value& entry : written.entries()) {
        if (std::ranges::count(keys, entry.key) > 0) continue;
        if (entry.is(Value::Kind::scalar) || entry.is(Value::Kind::list)) {
            const std::string guess = did_you_mean(entry.key, keys);
            throw Error(fmt::format("{}: unknown key '{}'", entry.where(entry.key_at), entry.key),
                        guess.empty() ? "a spec here takes keys such as `autoload`" : guess);
        }
        settings.rules.emplace_back(config::spec_in_key(entry),
                                    read_rule(section, entry, settings.kind));
    }
}

void read_projections(const Section& section, const Value& written, Settings& settings) {
    const auto projection = [&](Value value) {
        value.scalar = pattern_of(value).text;
        return Pattern{section.expanded(value), value.origin()};
    };
    Pattern usual{settings.kind == Kind::tcl ? "{name}/{version}-{compiler.name}-{compiler.version}"
                                             : "{name}/{version}"};
    if (const Value* projections = written.find("projections")) {
        for (const Value& entry : projections->entries()) {
            if (entry.key == "all") {
                usual = projection(entry);
            } else {
                settings.projections.emplace_back(config::spec_in_key(entry), projection(entry));
            }
        }
    } else if (const Value* scheme = written.find("naming_scheme")) {
        usual = projection(*scheme);
    }
    settings.projections.emplace_back(spec::Spec(), std::move(usual));
}

void read_hierarchy(const Value& written, Settings& settings) {
    settings.core_compilers = config::specs_under(written, "core_compilers");
    for (spec::Spec& compiler : settings.core_compilers)
        compiler.name = std::string(spec::compiler_package(compiler.name));
    settings.core_specs = config::specs_under(written, "core_specs");

    const Value* listed = written.find("hierarchy");
    auto levels = listed == nullptr ? std::vector<std::string>() : listed->texts();
    levels.emplace_back("compiler");
    for (std::string& level : levels) {
        if (std::ranges::count(settings.hierarchy, level) == 0)
            settings.hierarchy.push_back(std::move(level));
    }
    constexpr std::size_t most_levels = 8;  // a provider names a folder for each subset of them
    if (listed != nullptr && settings.hierarchy.size() > most_levels)
        throw listed->error(fmt::format("a hierarchy has at most {} levels", most_levels));
    if (const Value* filters = written.find("filter_hierarchy_specs")) {
        for (const Value& entry : filters->entries())
            settings.left_out_of_hierarchy.emplace_back(config::spec_in_key(entry), entry.texts());
    }
}

void read_kind(Section& section, const Value& written, Settings& settings) {
    if (const Value* length = written.find("hash_length"))
        settings.hash_length = static_cast<std::size_t>(length->integer(0));
    if (const Value* flag = written.find("exclude_implicits"))
        settings.exclude_implicits = flag->boolean();
    if (const Value* flag = written.find("hide_implicits"))
        settings.hide_implicits = flag->boolean();
    if (const Value* flag = written.find("verbose"); flag != nullptr && flag->boolean())
        section.pass_over(*flag, "verbose");
    settings.include = config::specs_under(written, "include");
    settings.exclude = config::specs_under(written, "exclude");
    settings.defaults = config::specs_under(written, "defaults");
    read_projections(section, written, settings);
    read_rules(section, written, settings);
    if (settings.kind == Kind::lmod) return read_hierarchy(written, settings);
    for (const char* key :
         {"core_compilers", "core_specs", "hierarchy", "filter_hierarchy_specs"}) {
        if (const Value* value = written.find(key))
            section.pass_over(*value, fmt::format("tcl:{}", key));
    }
}

std::string view_named(const Value& use_view) {
    const std::string word = use_view.quoted ? "" : to_lower(use_view.text());
    if (word == "true" || word == "yes" || word == "on") return "default";
    return word == "false" || word == "no" || word == "off" ? "" : use_view.text();
}

void check_set(Section& section, const Value& set) {
    section.check_keys(
        set, {"enable", "roots", "arch_folder", "use_view", "prefix_inspections", "tcl", "lmod"});
}

Settings read_set(const config::Scopes& scopes, Section& section, const Value& set, Kind kind) {
    check_set(section, set);
    Settings settings{.set = set.key,
                      .kind = kind,
                      .root = scopes.home.data / (kind == Kind::tcl ? "modules" : "lmod")};
    if (const Value* roots = set.find("roots")) {
        section.check_keys(*roots, {"tcl", "lmod"});
        if (const Value* root = roots->find(name_of(kind))) settings.root = section.path(*root);
    }
    settings.upstream_roots = config::read_upstream_module_roots(scopes, name_of(kind));
    if (const Value* flag = set.find("arch_folder")) settings.arch_folder = flag->boolean();
    if (const Value* view = set.find("use_view")) settings.view = view_named(*view);

    Value inspections = Value::map();
    for (const Value* parent : {&section.root(), &set}) {
        if (const Value* written = parent->find("prefix_inspections"))
            config::merge_into(inspections, *written);
    }
    settings.inspections = config::inspections_in(inspections);

    const Value* written = set.find(name_of(kind));
    read_kind(section, written == nullptr ? Value() : *written, settings);
    return settings;
}

bool is_set(const Value& entry) {
    return entry.key != "prefix_inspections";
}

// A later rule's word on the same thing takes the earlier one's place.
template <class T, class Same>
void overlay(std::vector<T>& items, const std::vector<T>& later, Same same) {
    for (const T& item : later) {
        const auto found = std::ranges::find_if(items, [&](const T& x) { return same(x, item); });
        if (found == items.end()) {
            items.push_back(item);
        } else {
            *found = item;
        }
    }
}

}  // namespace

void Rule::add(const Rule& later) {
    if (later.starts_afresh) *this = {};
    if (later.autoload) autoload = later.autoload;
    if (later.prerequisites) prerequisites = later.prerequisites;
    overlay(conflicts, later.conflicts, [](auto& a, auto& b) { return a.text == b.text; });
    overlay(loads, later.loads, std::equal_to());
    overlay(suffixes, later.suffixes, [](auto& a, auto& b) { return a.first == b.first; });
    overlay(dropped_variables, later.dropped_variables, std::equal_to());
    overlay(edits, later.edits,
            [](auto& a, auto& b) { return a.kind == b.kind && a.name.text == b.name.text; });
}

Settings read_settings(const config::Scopes& scopes, const std::string& set, Kind kind) {
    Section section = config::modules_section(scopes);
    config::warn_of_old_module_keys(scopes);
    std::vector<std::string_view> names;
    for (const Value& entry : section.root().entries()) {
        if (!is_set(entry)) continue;
        check_set(section, entry);
        names.push_back(entry.key);
    }
    if (std::ranges::count(names, set) == 0) {
        throw Error(fmt::format("there is no module set '{}'", set),
                    names.empty() ? "" : "the sets are " + join(names, ", "));
    }
    return read_set(scopes, section, *std::ranges::find(section.root().items, set, &Value::key),
                    kind);
}

void check_settings(const config::Scopes& scopes) {
    read_enabled(scopes);
    Section section = config::modules_section(scopes);
    config::warn_of_old_module_keys(scopes);
    for (const Value& set : section.root().entries()) {
        if (!is_set(set)) continue;
        for (const Kind kind : {Kind::tcl, Kind::lmod}) {
            try {
                read_set(scopes, section, set, kind);
            } catch (const config::UnsetVariable& unset) {  // it may be set where they are written
                if (scopes.warn) scopes.warn(unset.what());
            }
        }
    }
}

std::vector<Settings> read_enabled(const config::Scopes& scopes) {
    Section section = config::modules_section(scopes);
    std::vector<Settings> enabled;
    for (const Value& set : section.root().entries()) {
        if (!is_set(set)) continue;
        check_set(section, set);
        const Value* kinds = set.find("enable");
        if (kinds == nullptr) continue;
        for (const Value& kind : kinds->one_or_more()) {
            enabled.push_back(
                read_set(scopes, section, set, static_cast<Kind>(kind.choice({"tcl", "lmod"}))));
        }
    }
    if (!enabled.empty()) config::warn_of_old_module_keys(scopes);
    return enabled;
}

}  // namespace weft::modules

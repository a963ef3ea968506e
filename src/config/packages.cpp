#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "config/defaults.hpp"
#include "config/legacy.hpp"
#include "config/section.hpp"
#include "config/site_sources.hpp"
#include "config/solver_settings.hpp"
#include "config/yaml.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;

// Appends what one item of `require`, `prefer` or `conflict` says.
void read_requirement(Section& section, const Value& item, Requirement::Kind kind,
                      std::vector<Requirement>& requirements) {
    Requirement common{.kind = kind, .origin = item.origin()};
    const auto add = [&](const Value& specs, Requirement::Kind policy) {
        Requirement& added = requirements.emplace_back(common);
        added.kind = policy;
        for (const Value& each : specs.one_or_more()) added.alternatives.push_back(spec_of(each));
        if (added.alternatives.empty()) throw specs.error("the list of alternatives is empty");
    };
    if (!item.is(Kind::map)) {
        common.alternatives = {spec_of(item)};
        requirements.push_back(std::move(common));
        return;
    }
    if (kind == Requirement::Kind::one_of) {
        section.check_keys(item, {"spec", "one_of", "any_of", "when", "message"});
    } else {
        section.check_keys(item, {"spec", "when", "message"});
    }
    if (const Value* when = item.find("when")) common.when = spec_of(*when);
    if (const Value* message = item.find("message")) common.message = message->text();
    const Value* one_of = item.find("one_of");
    const Value* any_of = item.find("any_of");
    if (item.find("spec") != nullptr || (one_of == nullptr && any_of == nullptr)) {
        const Value& spec = item.required("spec");
        if (!spec.is(Kind::scalar)) throw spec.mistyped("text");
        add(spec, kind);
    }
    if (one_of != nullptr) add(*one_of, Requirement::Kind::one_of);
    if (any_of != nullptr) add(*any_of, Requirement::Kind::any_of);
}

External::Dependency read_dependency(Section& section, const Value& entry) {
    section.check_keys(entry, {"id", "spec", "deptypes", "virtuals"});
    External::Dependency dependency;
    if (const Value* id = entry.find("id")) {
        dependency.id = id->text();
    } else {
        dependency.spec = spec_of(entry.required("spec"));
    }
    if (const Value* types = entry.find("deptypes")) {
        for (const Value& type : types->one_or_more()) {
            dependency.types |= parsed(type, spec::parse_deptypes);
        }
    }
    if (const Value* virtuals = entry.find("virtuals")) {
        const std::string names = join(virtuals->texts(), ",");
        for (const auto name : split(names, ',')) dependency.virtuals.emplace_back(trim(name));
    }
    return dependency;
}

void read_attributes(const Value& attributes, External& external) {
    if (attributes.entries().empty()) return;
    external.location.extra_attributes = to_json(attributes);
    if (const Value* compilers = attributes.find("compilers")) {
        for (const Value& path : compilers->entries()) {
            if (!path.items.empty()) throw path.mistyped("a path");
        }
    }
    const Value* flags = attributes.find("flags");
    if (flags == nullptr) return;
    refuse_unknown_keys(*flags, {"cflags", "cxxflags", "fflags", "cppflags", "ldflags", "ldlibs"});
    for (const Value& group : flags->entries()) {
        if (group.is(Kind::null)) continue;
        for (const auto flag : split_words(group.text())) {
            external.compiler_flags.push_back({group.key, std::string(flag), group.scalar});
        }
    }
}

// An external is one build, so `@1.2` means `@=1.2`. False if the spec names no one version.
bool pin_version(spec::Spec& spec) {
    const auto version = spec.versions.single();
    if (version) spec.versions = spec::VersionSet(*version);
    return version.has_value();
}

void read_external(Section& section, const Value& entry, std::vector<External>& externals) {
    section.check_keys(entry,
                       {"spec", "prefix", "modules", "id", "extra_attributes", "dependencies"});
    const Value& spec = entry.required("spec");
    External external{.spec = spec_of(spec), .origin = spec.origin()};
    if (external.spec.name.empty()) throw spec.error("an external's spec needs a package name");
    if (const Value* modules = entry.find("modules")) external.location.modules = modules->texts();
    if (const Value* id = entry.find("id")) external.id = id->text();
    if (const Value* attributes = entry.find("extra_attributes"))
        read_attributes(*attributes, external);
    if (const Value* dependencies = entry.find("dependencies")) {
        for (const Value& each : dependencies->elements()) {
            external.dependencies.push_back(read_dependency(section, each));
        }
    }
    // One entry that is unusable here should not stop solves that never wanted it.
    const auto skip = [&](std::string_view why) {
        section.warn(spec, fmt::format("the external {} is left out: {}", spec.scalar, why));
    };
    if (!pin_version(external.spec)) return skip("it needs one version");
    if (entry.find("prefix") == nullptr && external.location.modules.empty())
        return skip("it needs a prefix or modules");
    try {
        if (const Value* prefix = entry.find("prefix"))
            external.location.prefix = section.path(*prefix);
    } catch (const UnsetVariable& unset) {
        return skip(unset.what());
    }
    externals.push_back(std::move(external));
}

spec::Spec read_variants(const Value& variants) {
    Value joined = variants;
    joined.kind = Kind::scalar;
    joined.scalar = join(variants.texts(), " ");
    spec::Spec spec = spec_of(joined);
    if (!spec.name.empty()) {
        throw variants.error(fmt::format("'{}' is not a variant setting", spec.name),
                             "write +name, ~name or name=value");
    }
    return spec;
}

Package read_package(Section& section, const Value& entry) {
    Package package;
    if (const Value* buildable = entry.find("buildable")) {
        package.buildable = buildable->boolean();
        package.buildable_origin = buildable->origin();
    }
    if (const Value* variants = entry.find("variants")) {
        if (auto spec = read_variants(*variants); !spec.empty()) package.variants = std::move(spec);
        package.variants_origin = variants->origin();
    }
    for (const auto& [key, kind] : {std::pair{"require", Requirement::Kind::one_of},
                                    std::pair{"prefer", Requirement::Kind::prefer},
                                    std::pair{"conflict", Requirement::Kind::conflict}}) {
        const Value* items = entry.find(key);
        if (items == nullptr) continue;
        for (const Value& item : items->one_or_more()) {
            read_requirement(section, item, kind, package.requirements);
        }
    }
    return package;
}

void read_all(Section& section, const Value& entry, Packages& packages) {
    section.check_keys(entry,
                       {"require", "prefer", "conflict", "buildable", "variants", "target",
                        "providers", "permissions"},
                       {"version", "package_attributes"});
    packages.all = read_package(section, entry);
    if (const Value* targets = entry.find("target")) {
        packages.all.targets = targets->texts();
        packages.all.targets_origin = targets->origin();
    }
    if (const Value* providers = entry.find("providers")) {
        for (const Value& each : providers->entries()) {
            packages.providers[each.key] = each.texts();
            const auto listed = each.one_or_more();
            if (!listed.empty() && listed.front().source)
                packages.provider_origins[each.key] = listed.front().origin();
        }
    }
}

Package read_named(Section& section, const Value& entry) {
    section.check_keys(entry,
                       {"require", "prefer", "conflict", "buildable", "variants", "version",
                        "externals", "sources", "package_attributes", "permissions"},
                       {"compiler", "target", "providers"});
    Package package = read_package(section, entry);
    if (const Value* versions = entry.find("version")) {
        package.versions_origin = versions->origin();
        for (const Value& version : versions->one_or_more()) {
            package.versions.push_back(parsed(version, spec::VersionSet::parse));
        }
    }
    if (const Value* externals = entry.find("externals")) {
        for (const Value& each : externals->elements())
            read_external(section, each, package.externals);
    }
    read_site_sources(section, entry, package);
    return package;
}

// Spack leaves compilers.yaml in place when it converts it, so `packages` has the last word.
void add_legacy_compilers(const Scopes& scopes, Section& section, Packages& packages) {
    for (const Value& entry : legacy_compilers(scopes)) {
        std::vector<External> read;
        read_external(section, entry, read);
        std::vector<External>& externals = packages.named[entry.key].externals;
        const auto same = [&](const External& old) { return old.version() == read[0].version(); };
        if (!read.empty() && std::ranges::none_of(externals, same)) externals.push_back(read[0]);
    }
}

}  // namespace

const Package* Packages::find(std::string_view name) const {
    const auto found = named.find(name);
    return found == named.end() ? nullptr : &found->second;
}

Packages read_packages(const Scopes& scopes) {
    Section section(scopes, "packages", default_packages());
    Packages packages;
    for (const Value& entry : section.root().entries()) {
        if (entry.key == "all") {
            read_all(section, entry, packages);
        } else {
            packages.named[entry.key] = read_named(section, entry);
        }
    }
    add_legacy_compilers(scopes, section, packages);
    return packages;
}

spec::Version External::version() const {
    if (const auto single = spec.versions.single()) return *single;
    throw Error(origin, fmt::format("the external {} needs one version", spec.str()),
                fmt::format("write it as {}@1.2.3", spec.name));
}

bool External::describes(const spec::Node& node) const {
    // A prefix that is left out is worked out from the modules.
    return node.external && node.name == spec.name &&
           (node.external->prefix == location.prefix ||
            (location.prefix.empty() && !location.modules.empty())) &&
           node.external->modules == location.modules && node.has_attributes(spec);
}

External external_from(const FoundExternal& found, Origin origin) {
    External external{.spec = spec::Spec::parse(found.spec),
                      .location = {.prefix = found.prefix},
                      .origin = std::move(origin)};
    pin_version(external.spec);
    if (!found.extra_attributes.empty()) {
        read_attributes(parse_yaml(found.extra_attributes, {external.origin.file}), external);
    }
    return external;
}

}  // namespace weft::config

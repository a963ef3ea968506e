#include <fmt/core.h>

#include "config/defaults.hpp"
#include "config/section.hpp"
#include "config/solver_settings.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;
using Reuse = Concretizer::Reuse;

void read_filters(const Value& map, Concretizer::ReuseSource& source) {
    if (const Value* specs = map.find("include")) source.include = specs_of(*specs);
    if (const Value* specs = map.find("exclude")) source.exclude = specs_of(*specs);
}

void read_reuse(Section& section, const Value& reuse, Concretizer& settings) {
    if (!reuse.is(Kind::map)) {
        settings.reuse = reuse.scalar == "dependencies" ? Reuse::dependencies
                         : reuse.boolean()              ? Reuse::all
                                                        : Reuse::none;
        return;
    }
    section.check_keys(reuse, {"roots", "include", "exclude", "from"});
    const Value* roots = reuse.find("roots");
    if (roots != nullptr && !roots->boolean()) settings.reuse = Reuse::dependencies;
    read_filters(reuse, settings.from_store);
    settings.from_caches = settings.from_store;

    const Value* sources = reuse.find("from");
    if (sources == nullptr) return;
    settings.from_store.is_used = settings.from_caches.is_used = false;
    for (const Value& source : sources->elements()) {
        section.check_keys(source, {"type", "path", "include", "exclude"});
        const Value& type = source.required("type");
        if (type.choice({"local", "buildcache", "external", "environment"}) <= 1) {
            auto& chosen = type.scalar == "local" ? settings.from_store : settings.from_caches;
            chosen.is_used = true;
            read_filters(source, chosen);
        } else if (type.scalar != "external" || source.items.size() > 1) {
            section.pass_over(type, "type: " + type.scalar);
        }
    }
    if (!settings.from_store.is_used && !settings.from_caches.is_used) settings.reuse = Reuse::none;
}

void read_targets(Section& section, const Value& targets, Concretizer& settings) {
    section.check_keys(targets, {"granularity", "host_compatible"});
    if (const Value* granularity = targets.find("granularity")) {
        settings.generic_targets = granularity->choice({"generic", "microarchitectures"}) == 0;
    }
    if (const Value* value = targets.find("host_compatible"))
        settings.host_compatible = value->boolean();
}

void read_duplicates(Section& section, const Value& duplicates, Concretizer& settings) {
    section.check_keys(duplicates, {"strategy", "max_dupes"});
    if (const Value* strategy = duplicates.find("strategy")) {
        settings.duplicates =
            static_cast<Concretizer::Duplicates>(strategy->choice({"none", "minimal", "full"}));
    }
    const Value* limits = duplicates.find("max_dupes");
    if (limits == nullptr) return;
    for (const Value& limit : limits->entries()) {
        (limit.key == "default" ? settings.default_max_dupes : settings.max_dupes[limit.key]) =
            limit.integer(1);
    }
}

// The `%` edges that one spec of a toolchain stands for.
spec::Spec toolchain_part(const Value& text, const Value* when) {
    spec::Spec part = spec_of(text);
    for (spec::Edge& edge : part.edges) {
        if (!edge.direct)
            throw text.error("a toolchain can have only direct dependencies", "write % for ^");
        if (when == nullptr) continue;
        spec::Spec condition = spec_of(*when);
        if (edge.when) condition.constrain(*edge.when);
        edge.when = std::make_shared<const spec::Spec>(std::move(condition));
    }
    return part;
}

}  // namespace

Concretizer read_concretizer(const Scopes& scopes) {
    Section section(scopes, "concretizer", default_concretizer());
    const Value& root = section.root();
    section.check_keys(
        root,
        {"reuse", "targets", "unify", "duplicates", "compiler_mixing", "os_compatible", "externals",
         "concretization_cache", "force", "prefer_at_hand"},
        {"splice", "static_analysis", "timeout", "error_on_timeout"});
    Concretizer settings;
    if (const Value* value = root.find("reuse")) read_reuse(section, *value, settings);
    if (const Value* value = root.find("targets")) read_targets(section, *value, settings);
    if (const Value* value = root.find("duplicates")) read_duplicates(section, *value, settings);
    if (const Value* unify = root.find("unify")) {
        settings.unify_when_possible = unify->scalar == "when_possible";
        settings.unify = !settings.unify_when_possible && unify->boolean();
    }
    if (const Value* force = root.find("force")) settings.force = force->boolean();
    if (const Value* value = root.find("prefer_at_hand"))
        settings.prefer_at_hand = value->boolean();
    if (const Value* mixing = root.find("compiler_mixing")) {
        settings.compiler_mixing = !mixing->is(Kind::list) && mixing->boolean();
        if (mixing->is(Kind::list)) settings.compiler_mixing_for = mixing->texts();
    }
    if (const Value* systems = root.find("os_compatible")) {
        // Only checked: the C library decides what can run here.
        for (const Value& os : systems->entries()) static_cast<void>(os.texts());
    }
    if (const Value* externals = root.find("externals")) {
        section.check_keys(*externals, {"completion"});
        if (const Value* completion = externals->find("completion")) {
            settings.complete_externals =
                completion->choice({"default_variants", "architecture_only"}) == 0;
        }
    }
    // weft keeps no answers, so only a wish for such a cache goes unmet.
    if (const Value* cache = root.find("concretization_cache")) {
        const Value* enable = cache->find("enable");
        if (enable == nullptr || enable->boolean()) section.pass_over(*cache, cache->key);
    }
    return settings;
}

Toolchains read_toolchains(const Scopes& scopes) {
    Section section(scopes, "toolchains");
    Toolchains toolchains;
    for (const Value& entry : section.root().entries()) {
        spec::Spec& toolchain = toolchains[entry.key];
        if (entry.is(Kind::scalar)) {
            toolchain = toolchain_part(entry, nullptr);
            continue;
        }
        for (const Value& item : entry.elements()) {
            section.check_keys(item, {"spec", "when"});
            const spec::Spec part = toolchain_part(item.required("spec"), item.find("when"));
            try {
                toolchain.constrain(part);
            } catch (const Error& clash) {
                throw item.error(clash.what());
            }
        }
    }
    return toolchains;
}

}  // namespace weft::config

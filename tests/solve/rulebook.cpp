#include "solve/rulebook.hpp"

#include <algorithm>

namespace weft::solve {

using Kind = config::Requirement::Kind;
using Why = Cause::Kind;

Rulebook::Rulebook(const Stage& stage, Kept constraints) : kept(std::move(constraints)) {
    std::set<std::string> virtuals;
    for (const auto& [name, recipe] : stage.catalog().recipes()) {
        Entry& entry = entries.emplace_back(
            Entry{std::string(name), &recipe, choices_for(recipe, stage, kept)});
        for (const Choice& each : entry.choices) {
            if (!each.is_versionless) entry.versions.insert(each.version);
        }
        for (const recipe::VersionDef& each : recipe.versions) {
            if (!each.deprecated || stage.problem().concretizer.allow_deprecated)
                entry.versions.insert(spec::Version::parse(each.version));
        }
        for (const recipe::ProvidesDef& each : recipe.provides) {
            virtuals.insert(recipe.specs[each.virtuals.front()].name);
        }
    }
    packages = entries.size();
    for (const std::string& name : virtuals) entries.push_back({name});

    for (Entry& entry : entries) {
        if (entry.recipe != nullptr) read_recipe(entry);
        if (entry.recipe == nullptr) rank_providers(entry, stage);
        read_settings(entry, settings_for(entry.name, stage));
    }

    std::set<std::pair<std::size_t, std::string>> replaced;
    for (const spec::Spec& root : stage.problem().roots) {
        const std::size_t place = request.size();
        request.push_back({wish(root, {place})});
        for (std::size_t edge = 0; edge < root.edges.size(); ++edge)
            request.back().push_back(wish(root.edges[edge].spec, {place, edge}));
        for (const Ask& each : asks(root, root.name)) {
            for (const spec::Variant& variant : each.variants) {
                auto& defaults = entries[each.name].defaults[variant.name];
                if (replaced.emplace(each.name, variant.name).second) defaults.clear();
                defaults.insert(variant.values.begin(), variant.values.end());
            }
        }
    }
}

std::size_t Rulebook::index_of(std::string_view name) const {
    const auto found = std::ranges::find(entries, name, &Entry::name);
    if (found == entries.end()) throw Malformed(std::string(name));
    return static_cast<std::size_t>(found - entries.begin());
}

Ask Rulebook::ask(const spec::Spec& spec, std::string_view owner) const {
    Ask result{index_of(spec.name.empty() ? owner : spec.name), {}, spec.variants, spec.versions};
    const Entry& entry = entries[result.name];
    for (const spec::Variant& variant : spec.variants) {
        if (std::ranges::count(entry.recipe->variants, variant.name, &recipe::VariantDef::name) ==
            0) {
            throw Malformed(spec.str());
        }
    }
    for (const Choice& choice : entry.choices) result.met_by.push_back(choice.has(spec));
    for (int version = 1; entry.recipe == nullptr && version <= virtual_versions; ++version) {
        result.met_by.push_back(
            spec.versions.contains(spec::Version::parse(std::to_string(version))));
    }
    return result;
}

Asks Rulebook::asks(const spec::Spec& spec, std::string_view owner) const {
    Asks result{ask(spec, owner)};
    for (const spec::Edge& edge : spec.edges) result.push_back(ask(edge.spec, {}));
    return result;
}

spec::Spec Rulebook::excused(spec::Spec spec, std::string_view owner) const {
    const Entry& entry = entries[index_of(spec.name.empty() ? owner : spec.name)];
    const auto is_in = [&](const spec::Version& each) { return spec.versions.contains(each); };
    const auto says_so = [&](const Cause& cause) {
        const spec::Spec& lacked = cause.objects.empty() ? cause.subject : cause.objects.front();
        return cause.subject.name == entry.name && lacked.versions == spec.versions;
    };
    if (entry.recipe != nullptr && !kept.any(Why::no_version, says_so) &&
        !kept.any(Why::deprecated, says_so) && std::ranges::none_of(entry.versions, is_in)) {
        spec.versions = {};
    }
    return spec;
}

Wish Rulebook::wish(const spec::Spec& node, const Cause::Place& place) {
    Wish result;
    spec::Spec binding{.name = node.name};
    const auto weigh = [&](const spec::Spec& part) {
        const bool is_kept = kept.any(Why::request, [&](const Cause& cause) {
            const spec::Spec& said = cause.objects.front();
            return cause.place == place && part == (place.edge ? said.edges.at(0).spec : said);
        });
        if (is_kept) {
            binding.constrain(part);
        } else {
            result.hopes.push_back(ask(part, {}));
        }
    };
    if (!node.versions.is_any()) weigh({.name = node.name, .versions = node.versions});
    for (const spec::Variant& each : node.variants) weigh({.name = node.name, .variants = {each}});
    result.ask = ask(excused(binding, {}), {});
    if (!place.edge) return result;

    if (!kept.any(Why::mention, [&](const Cause& cause) { return cause.place == place; }))
        result.whim = whims++;
    result.must_be_linked = kept.says(Why::rule, node.name, "is named after ^");
    result.must_be_direct = kept.causes && kept.any(Why::no_other_way, [&](const Cause& cause) {
        return cause.subject == node;
    });
    return result;
}

// Without "depends on X only when", a package may have that edge whatever its conditions.
void Rulebook::allow_any_edge(Entry& entry) {
    std::map<std::size_t, bool> build_only;
    std::set<std::size_t> unconditional;
    for (const Entry::Dependency& each : entry.dependencies) {
        if (each.when == asks({}, entry.name)) unconditional.insert(each.ask.name);
        if (std::ranges::count(each.when, each.ask.name, &Ask::name) > 0) continue;
        build_only.try_emplace(each.ask.name, true).first->second &= each.is_build_only;
    }
    for (const auto& [name, is_build_only] : build_only) {
        const std::string& child = entries[name].name;
        if (unconditional.contains(name) ||
            kept.says(Why::only_when, entry.name, "depends on " + child))
            continue;
        // That covers the lifted dependencies too, unless they can ask for a sticky value.
        std::erase_if(entry.dependencies, [&, name = name](const Entry::Dependency& each) {
            return each.whim && each.ask.name == name &&
                   (each.ask.variants.empty() || !kept.says(Why::sticky, child));
        });
        entry.dependencies.push_back({ask({}, child), {}, is_build_only, whims++});
    }
}

void Rulebook::read_recipe(Entry& entry) {
    const recipe::Recipe& recipe = *entry.recipe;
    const auto read = [&](recipe::SpecId id) { return asks(recipe.specs[id], entry.name); };
    for (recipe::SpecId id = 0; id < recipe.specs.size(); ++id) read(id);  // for Malformed

    for (const recipe::DependencyDef& each : recipe.dependencies) {
        const bool is_kept = kept.cites(Why::dependency, entry.name, each.place.line);
        entry.dependencies.push_back({ask(excused(recipe.specs[each.spec], {}), {}),
                                      read(each.when), each.types == spec::dep::build,
                                      is_kept ? Whim() : whims++});
    }
    allow_any_edge(entry);
    for (const recipe::ConflictDef& each : recipe.conflicts) {
        if (!kept.cites(Why::conflict, entry.name, each.place.line)) continue;
        entry.conflicts.emplace_back(read(each.spec), read(each.when));
    }
    for (const recipe::RequirementDef& each : recipe.requirements) {
        Entry::Requirement requirement{{},
                                       read(each.when),
                                       each.exactly_one,
                                       kept.cites(Why::requirement, entry.name, each.place.line)};
        for (const auto id : each.alternatives) requirement.alternatives.push_back(read(id));
        entry.requirements.push_back(std::move(requirement));
    }
    for (const recipe::ProvidesDef& each : recipe.provides) {
        entry.provides.push_back(
            {read(each.virtuals.front()).front(), read(each.when),
             kept.cites(Why::provision, entry.name, each.place.line, "provides only")});
    }
}

// To Spack, `prefer: X` is "X or anything", and `conflict: X` is "exactly one of X and anything".
void Rulebook::read_settings(Entry& entry, const config::Package& settings) const {
    for (const config::Requirement& each : settings.requirements) {
        Entry::Requirement& requirement = entry.requirements.emplace_back();
        requirement.exactly_one = each.kind == Kind::one_of || each.kind == Kind::conflict;
        requirement.is_kept = kept.any(Why::requirement, [&](const Cause& cause) {
            return cause.configured && cause.origin.line == each.origin.line;
        });
        for (const spec::Spec& alternative : each.alternatives) {
            requirement.alternatives.push_back(asks(alternative, entry.name));
        }
        if (each.kind == Kind::prefer || each.kind == Kind::conflict) {
            requirement.alternatives.emplace_back();
        }
    }
    if (!settings.variants) return;
    for (const spec::Variant& variant : ask(*settings.variants, entry.name).variants) {
        entry.defaults[variant.name] = {variant.values.begin(), variant.values.end()};
    }
}

void Rulebook::rank_providers(Entry& entry, const Stage& stage) const {
    const auto rank = [&](const std::string& name) {
        entry.provider_costs.emplace(index_of(name), entry.provider_costs.size());
    };
    for (const config::Requirement& each : settings_for(entry.name, stage).requirements) {
        for (const spec::Spec& alternative : each.alternatives) rank(alternative.name);
    }
    const auto& listed = stage.problem().packages.providers;
    if (listed.contains(entry.name)) std::ranges::for_each(listed.at(entry.name), rank);

    std::map<std::size_t, long> costs;
    for (const std::string_view name : stage.catalog().providers(entry.name)) {
        const auto ranked = entry.provider_costs.find(index_of(name));
        costs[index_of(name)] = ranked == entry.provider_costs.end() ? 100 : ranked->second;
    }
    entry.provider_costs = std::move(costs);
}

}  // namespace weft::solve

#include "solve/rulebook.hpp"

#include <algorithm>

namespace weft::solve {

using Kind = config::Requirement::Kind;

Rulebook::Rulebook(const Stage& stage) {
    std::set<std::string> virtuals;
    for (const auto& [name, recipe] : stage.catalog().recipes()) {
        entries.push_back({std::string(name), &recipe, choices_for(recipe, stage)});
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
        for (const Ask& each : request.emplace_back(asks(root, root.name))) {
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

void Rulebook::read_recipe(Entry& entry) const {
    const recipe::Recipe& recipe = *entry.recipe;
    const auto read = [&](recipe::SpecId id) { return asks(recipe.specs[id], entry.name); };
    for (recipe::SpecId id = 0; id < recipe.specs.size(); ++id) read(id);  // for Malformed

    for (const recipe::DependencyDef& each : recipe.dependencies) {
        entry.dependencies.push_back(
            {read(each.spec).front(), read(each.when), each.types == spec::dep::build});
    }
    for (const recipe::ConflictDef& each : recipe.conflicts) {
        entry.conflicts.emplace_back(read(each.spec), read(each.when));
    }
    for (const recipe::RequirementDef& each : recipe.requirements) {
        Entry::Requirement requirement{{}, read(each.when), each.exactly_one};
        for (const auto id : each.alternatives) requirement.alternatives.push_back(read(id));
        entry.requirements.push_back(std::move(requirement));
    }
    for (const recipe::ProvidesDef& each : recipe.provides) {
        entry.provides.push_back({read(each.virtuals.front()).front(), read(each.when)});
    }
}

// To Spack, `prefer: X` is "X or anything", and `conflict: X` is "exactly one of X and anything".
void Rulebook::read_settings(Entry& entry, const config::Package& settings) const {
    for (const config::Requirement& each : settings.requirements) {
        Entry::Requirement& requirement = entry.requirements.emplace_back();
        requirement.exactly_one = each.kind == Kind::one_of || each.kind == Kind::conflict;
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

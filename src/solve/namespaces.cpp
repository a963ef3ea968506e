#include "solve/namespaces.hpp"

#include <algorithm>

#include "solve/request.hpp"

namespace weft::solve {
namespace {

void add_asker(std::vector<recipe::Demand>& demands, const recipe::Demand& demand) {
    const auto same = std::ranges::find_if(demands, [&](const recipe::Demand& other) {
        return other.variant == demand.variant && other.value == demand.value;
    });
    if (same == demands.end()) {
        demands.push_back(demand);
    } else if (std::ranges::count(same->by, demand.by.front()) == 0) {
        same->by.push_back(demand.by.front());
    }
}

}  // namespace

PickedRecipes::PickedRecipes(const Problem& problem) : all_(problem.catalog) {
    const auto pick = [&](const spec::Spec& node) {
        if (node.repo.empty()) return;
        const recipe::Recipe* recipe = all_.find(node.name, node.repo);
        if (recipe != nullptr) picked_.emplace(recipe->name, recipe);
    };
    for (const spec::Spec& root : problem.roots) for_each_node(root, pick);
    for (const auto& [name, settings] : problem.packages.named) {
        for (const config::Requirement& setting : settings.requirements) {
            using Kind = config::Requirement::Kind;
            const bool is_hard = setting.kind == Kind::one_of || setting.kind == Kind::any_of;
            if (is_hard && setting.alternatives.size() == 1 && setting.when.empty()) {
                pick(setting.alternatives.front());
            }
        }
    }
}

const recipe::Recipe* PickedRecipes::find(std::string_view name, std::string_view repo) const {
    const auto picked = repo.empty() ? picked_.find(name) : picked_.end();
    return picked == picked_.end() ? all_.find(name, repo) : picked->second;
}

std::vector<std::string_view> PickedRecipes::corrected(std::vector<std::string_view> names,
                                                       const auto& belongs) const {
    for (const auto& [name, recipe] : picked_) {
        std::erase(names, name);
        if (belongs(*recipe)) names.insert(std::ranges::lower_bound(names, name), name);
    }
    return names;
}

std::vector<std::string_view> PickedRecipes::providers(std::string_view name) const {
    return corrected(all_.providers(name),
                     [&](const recipe::Recipe& recipe) { return can_provide(recipe, name); });
}

std::vector<std::string_view> PickedRecipes::tagged(std::string_view tag) const {
    return corrected(all_.tagged(tag), [&](const recipe::Recipe& recipe) {
        return std::ranges::count(recipe.tags, tag) > 0;
    });
}

std::vector<std::string_view> PickedRecipes::dependency_names(std::string_view name) const {
    const auto picked = picked_.find(name);
    if (picked == picked_.end()) return all_.dependency_names(name);
    std::vector<std::string_view> names;
    for (const recipe::DependencyDef& directive : picked->second->dependencies) {
        const std::string_view needed = picked->second->specs[directive.spec].name;
        if (std::ranges::count(names, needed) == 0) names.push_back(needed);
    }
    return names;
}

// A demand only says who might ask, so those of the recipes that were passed over can stay.
std::vector<recipe::Demand> PickedRecipes::demands(std::string_view name) const {
    std::vector<recipe::Demand> demands = all_.demands(name);
    for (const auto& picked : picked_) {
        const recipe::Recipe& asker = *picked.second;
        const auto note = [&](const spec::Spec& wanted) {
            if (wanted.name != name || asker.name == name) return;
            for (const spec::Variant& variant : wanted.variants) {
                for (const std::string& value : variant.values) {
                    add_asker(demands, {variant.name, value, {asker.name}});
                }
            }
        };
        for (const recipe::DependencyDef& directive : asker.dependencies) {
            for_each_node(asker.specs[directive.spec], note);
        }
        for (const recipe::RequirementDef& directive : asker.requirements) {
            for (const recipe::SpecId id : directive.alternatives) {
                for_each_node(asker.specs[id], note);
            }
        }
    }
    return demands;
}

}  // namespace weft::solve

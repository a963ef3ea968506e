// Every package that a solve could come to, from the names that the index keeps beside the recipes.
#include <algorithm>

#include "solve/site.hpp"

namespace weft::solve {

std::vector<std::string_view> Site::dependency_names(Package& package, spec::DepTypes types) {
    std::vector<std::string_view> names = catalog_.dependency_names(package.name);
    if (types == spec::dep::all || names.empty()) return names;

    // Types are only in the recipe. A spec's text begins with its name, which saves parsing it.
    const recipe::Recipe& recipe = *catalog_.find(package.name);
    names.clear();
    for (const recipe::DependencyDef& directive : recipe.dependencies) {
        if ((types_of(package, directive) & types) == 0) continue;
        const std::string_view text = recipe.specs.text(directive.spec);
        std::string_view name = text.substr(0, text.find_first_of("@+~ /%^"));
        name.remove_prefix(name.rfind('.') + 1);
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
}

const Site::Dependents& Site::map_dependents(spec::DepTypes types) {
    Dependents& dependents = dependents_[types];
    if (!dependents.empty()) return dependents;

    std::vector<Package*> reached;
    const auto reach = [&](Package& target, Package* dependent) {
        const auto [entry, is_new] = dependents.try_emplace(&target);
        if (dependent != nullptr) entry->second.push_back(dependent);
        if (is_new) reached.push_back(&target);
    };
    const auto reach_name = [&](std::string_view name, Package* dependent) {
        Package& target = package(name);
        reach(target, dependent);
        if (!target.is_virtual) return;
        for (const Provider& provider : load(target).providers) reach(*provider.package, dependent);
    };
    for (const spec::Spec& root : roots_) reach_name(root.name, nullptr);
    for (const recipe::RuntimeRule& rule : runtime_rules_) {
        if ((rule.types & types) != 0) reach_name(rule.spec.name, nullptr);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): reaching appends to it
    for (std::size_t i = 0; i < reached.size(); ++i) {
        Package& current = *reached[i];
        if (current.is_virtual) continue;
        for (const std::string_view name : dependency_names(current, types))
            reach_name(name, &current);
    }
    return dependents;
}

bool Site::is_reachable(const Package& package, spec::DepTypes types) {
    return map_dependents(types).contains(&package);
}

std::vector<Package*> Site::dependents(const Package& package, spec::DepTypes types) {
    const Dependents& dependents = map_dependents(types);
    const auto found = dependents.find(&package);
    return found == dependents.end() ? std::vector<Package*>() : found->second;
}

}  // namespace weft::solve

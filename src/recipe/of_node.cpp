#include "recipe/of_node.hpp"

#include <algorithm>

namespace weft::recipe {

const Recipe* recipe_of_node(const Catalog& catalog, const spec::Node& node) {
    try {
        const Recipe* own = catalog.find(node.name, node.repo);
        return own != nullptr ? own : catalog.find(node.name);
    } catch (const Error&) {
        return nullptr;
    }
}

bool node_provides(const Catalog& catalog, const spec::Node& node, const spec::Spec& wanted) {
    if (std::ranges::count(catalog.providers(wanted.name), node.name) == 0) return false;
    const Recipe* recipe = recipe_of_node(catalog, node);
    if (recipe == nullptr) return false;
    const spec::Spec bare{.name = wanted.name, .versions = wanted.versions};
    const auto fits = [&](SpecId id) {
        return recipe->specs[id].name == bare.name && recipe->specs[id].intersects(bare);
    };
    return std::ranges::any_of(recipe->provides, [&](const ProvidesDef& offer) {
        return std::ranges::any_of(offer.virtuals, fits) &&
               node.satisfies(recipe->specs[offer.when]);
    });
}

}  // namespace weft::recipe

#include "modules/matcher.hpp"

namespace weft::modules {

Matcher::Matcher(const recipe::Catalog& catalog)
    : catalog_(catalog), compilers_(catalog.tagged("compiler")) {}

const recipe::Recipe* Matcher::recipe_of(const spec::Node& node) const {
    try {
        const recipe::Recipe* own = catalog_.find(node.name, node.repo);
        return own != nullptr ? own : catalog_.find(node.name);
    } catch (const Error&) {
        return nullptr;
    }
}

bool Matcher::is_compiler(const spec::Node& node) const {
    return std::ranges::count(compilers_, node.name) > 0;
}

bool Matcher::provides(const spec::Node& node, const spec::Spec& wanted) const {
    if (std::ranges::count(catalog_.providers(wanted.name), node.name) == 0) return false;
    const recipe::Recipe* recipe = recipe_of(node);
    if (recipe == nullptr) return false;
    const spec::Spec bare{.name = wanted.name, .versions = wanted.versions};
    const auto fits = [&](recipe::SpecId id) {
        return recipe->specs[id].name == bare.name && recipe->specs[id].intersects(bare);
    };
    return std::ranges::any_of(recipe->provides, [&](const recipe::ProvidesDef& offer) {
        return std::ranges::any_of(offer.virtuals, fits) &&
               node.satisfies(recipe->specs[offer.when]);
    });
}

bool Matcher::matches(const spec::Node& node, const spec::Spec& wanted) const {
    return node.satisfies(wanted, [this](const spec::Node& provider, const spec::Spec& offered) {
        return provides(provider, offered);
    });
}

bool Matcher::matches_any(const spec::Node& node, const std::vector<spec::Spec>& wanted) const {
    return std::ranges::any_of(wanted, [&](const spec::Spec& each) { return matches(node, each); });
}

bool Matcher::contains(const spec::NodePtr& node, const spec::Spec& wanted) const {
    if (wanted.name.empty() || wanted.name == node->name) return matches(*node, wanted);
    return std::ranges::any_of(spec::postorder({node}),
                               [&](const spec::NodePtr& each) { return matches(*each, wanted); });
}

}  // namespace weft::modules

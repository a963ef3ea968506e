#include "modules/matcher.hpp"

#include "recipe/of_node.hpp"

namespace weft::modules {

Matcher::Matcher(const recipe::Catalog& catalog)
    : catalog_(catalog), compilers_(catalog.tagged("compiler")) {}

const recipe::Recipe* Matcher::recipe_of(const spec::Node& node) const {
    return recipe::recipe_of_node(catalog_, node);
}

bool Matcher::is_compiler(const spec::Node& node) const {
    return std::ranges::count(compilers_, node.name) > 0;
}

bool Matcher::matches(const spec::Node& node, const spec::Spec& wanted) const {
    return node.satisfies(wanted, [this](const spec::Node& provider, const spec::Spec& offered) {
        return recipe::node_provides(catalog_, provider, offered);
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

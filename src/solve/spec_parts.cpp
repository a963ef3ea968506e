#include "solve/spec_parts.hpp"

#include <algorithm>

#include "solve/request.hpp"

namespace weft::solve {

spec::Spec extras_of(const spec::Spec& spec) {
    spec::Spec extras{.flags = spec.flags};
    for (const spec::Variant& variant : spec.variants) {
        if (is_automatic_variant(variant.name)) extras.variants.push_back(variant);
    }
    return extras;
}

bool was_built_with(const spec::Node& node, const spec::Edge& edge, bool is_virtual) {
    return std::ranges::any_of(node.dependencies, [&](const spec::Dependency& dependency) {
        const auto serves = [&](const std::string& name) {
            return std::ranges::count(dependency.virtuals, name) > 0;
        };
        if (is_virtual) return serves(edge.spec.name);
        return dependency.node->name == edge.spec.name &&
               std::ranges::all_of(edge.virtuals, serves) &&
               dependency.node->has_attributes(edge.spec);
    });
}

bool has_attributes_to_test(const spec::Spec& spec) {
    return !spec.versions.is_any() || !spec.variants.empty() || !spec.flags.empty() ||
           !spec.hash.empty() || !spec.repo.empty() || spec.arch != spec::Arch{};
}

}  // namespace weft::solve

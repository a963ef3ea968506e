#include "solve/at_hand.hpp"

#include <algorithm>

namespace weft::solve {

bool has_sources(const Package& package) {
    // weft brings its own wrapper, whatever source the recipe names.
    return package.recipe->has_code && !package.is_runtime && package.name != wrapper_package;
}

bool is_at_hand(const Problem& problem, const Package& package, const VersionOption& option) {
    const recipe::VersionDef* declared = option.definition;
    return problem.is_at_hand(
        {package.name, option.version.str(), declared != nullptr ? declared->source_id : ""});
}

bool is_at_hand(const Problem& problem, const Package& package, std::string_view source_id) {
    return source_id.empty() || problem.is_at_hand({package.name, {}, source_id});
}

Baseline::Baseline(const Solution& first) : lacking_(first.not_at_hand) {
    for (const spec::NodePtr& node : spec::postorder(first.roots)) nodes_.emplace(node->name, node);
}

bool Baseline::lacks(std::string_view package) const {
    return std::ranges::any_of(lacking_, [&](const auto& node) { return node->name == package; });
}

bool Baseline::lacks(std::string_view package, const spec::Version& version) const {
    return std::ranges::any_of(lacking_, [&](const spec::NodePtr& node) {
        return node->name == package && node->version == version;
    });
}

bool Baseline::shows(std::string_view package, std::string_view variant, std::string_view value,
                     bool has) const {
    const auto [first, last] = nodes_.equal_range(package);
    return std::any_of(first, last, [&](const auto& entry) {
        const spec::Variant* own = entry.second->variant(variant);
        return own != nullptr && (std::ranges::count(own->values, value) > 0) == has;
    });
}

bool Baseline::develops(std::string_view package) const {
    const auto [first, last] = nodes_.equal_range(package);
    return std::any_of(first, last, [](const auto& entry) {
        return entry.second->variant("dev_path") != nullptr;
    });
}

}  // namespace weft::solve

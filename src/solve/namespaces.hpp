// The recipes as one solve sees them, once `NAMESPACE.NAME` has picked some that are hidden.
//
// A catalog's summaries (providers, dependency names, demands) speak of the first recipe of each
// name. Correcting them here lets the rest of the solver ignore namespaces.
#pragma once

#include <map>

#include "solve/solve.hpp"

namespace weft::solve {

class PickedRecipes final : public recipe::Catalog {
public:
    // Picks what the roots name, and else what a `require` setting leaves no choice about.
    explicit PickedRecipes(const Problem& problem);

    [[nodiscard]] const recipe::Recipe* find(std::string_view name,
                                             std::string_view repo = {}) const override;
    [[nodiscard]] Error unknown(std::string_view name) const override { return all_.unknown(name); }
    [[nodiscard]] std::vector<std::string_view> providers(std::string_view name) const override;
    [[nodiscard]] std::vector<std::string_view> tagged(std::string_view tag) const override;
    [[nodiscard]] std::vector<std::string_view> dependency_names(
        std::string_view name) const override;
    [[nodiscard]] std::vector<recipe::Demand> demands(std::string_view name) const override;

    [[nodiscard]] std::vector<recipe::RuntimeRule> runtime_rules(
        const recipe::Recipe& recipe, const spec::Node& compiler) const override {
        return all_.runtime_rules(recipe, compiler);
    }
    [[nodiscard]] std::optional<std::string> rejection(
        const recipe::Recipe& recipe, const recipe::VariantDef& variant,
        const std::vector<std::string>& values) const override {
        return all_.rejection(recipe, variant, values);
    }

private:
    // `names`, with each picked recipe's name in it exactly if that recipe `belongs`.
    [[nodiscard]] std::vector<std::string_view> corrected(std::vector<std::string_view> names,
                                                          const auto& belongs) const;

    const recipe::Catalog& all_;
    std::map<std::string_view, const recipe::Recipe*> picked_;
};

}  // namespace weft::solve

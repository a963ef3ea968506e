// Recipes held in memory, so that the solver is tested without Python.
//
// They are written as the directives of a package.py, one a line, so that a failing case can be
// given to the real program, or to Spack, as it is printed.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "recipe/catalog.hpp"

namespace weft::solve {

class MemoryCatalog final : public recipe::Catalog {
public:
    // Knows version, variant, depends_on, conflicts, requires and provides, with literal arguments.
    void add(const std::string& name, const std::vector<std::string>& directives);

    [[nodiscard]] const std::map<std::string_view, recipe::Recipe>& recipes() const {
        return recipes_;
    }

    [[nodiscard]] const recipe::Recipe* find(std::string_view name,
                                             std::string_view repo = {}) const override;
    [[nodiscard]] std::vector<std::string_view> providers(std::string_view name) const override;
    [[nodiscard]] std::vector<std::string_view> dependency_names(
        std::string_view name) const override;
    [[nodiscard]] std::vector<recipe::Demand> demands(std::string_view name) const override;

    [[nodiscard]] Error unknown(std::string_view name) const override {
        return Error("no package is called " + std::string(name));
    }

    // These recipes have no tags and no code.
    [[nodiscard]] std::vector<std::string_view> tagged(std::string_view /*tag*/) const override {
        return {};
    }
    [[nodiscard]] std::vector<recipe::RuntimeRule> runtime_rules(
        const recipe::Recipe& /*recipe*/, const spec::Node& /*compiler*/) const override {
        return {};
    }
    [[nodiscard]] std::optional<std::string> rejection(
        const recipe::Recipe& /*recipe*/, const recipe::VariantDef& /*variant*/,
        const std::vector<std::string>& /*values*/) const override {
        return {};
    }

private:
    std::deque<std::string> texts_;  // what the recipes view
    std::map<std::string_view, recipe::Recipe> recipes_;
};

}  // namespace weft::solve

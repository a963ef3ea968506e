#include "solve/variant_values.hpp"

#include "solve/site.hpp"

namespace weft::solve {

long position(const recipe::VariantDef& definition, std::string_view value) {
    long place = 0;
    for (const std::string_view fallback : definition.defaults) {
        if (++place; fallback == value) return place;
    }
    if (definition.open) return unlisted_rank;
    for (const recipe::VariantDef::Value& listed : definition.values) {
        if (has(definition.defaults, listed.text)) continue;
        if (++place; listed.text == value) return place;
    }
    return 0;
}

bool is_default(const Package& package, const recipe::VariantDef& definition,
                std::string_view value) {
    const auto chosen = std::ranges::find(package.defaults, definition.name, &spec::Variant::name);
    if (chosen != package.defaults.end()) return has(chosen->values, value);
    return has(definition.defaults, value);
}

bool is_single(const VariantVars& variant) {
    return !variant.definitions.empty() &&
           std::ranges::count(variant.definitions, spec::Variant::Kind::multi,
                              &recipe::VariantDef::kind) == 0;
}

bool minds_being_asked(const Package& package, const VariantVars& variant, std::string_view value) {
    return std::ranges::any_of(variant.definitions, [&](const recipe::VariantDef& definition) {
        return definition.sticky || !is_default(package, definition, value) ||
               !package.recipe->specs[definition.when].variants.empty();
    });
}

}  // namespace weft::solve

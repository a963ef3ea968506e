// A value other than the default costs its position in the recipe's list, unless a dependent, a
// requirement or the user asks for it.
#include <algorithm>
#include <utility>

#include "solve/encoder.hpp"
#include "solve/variant_values.hpp"

namespace weft::solve {

void Encoder::note_asked(Slot& slot, VariantVars& variant, ValueVars& value, Lit condition) {
    if (value.asked == nullptr) {
        if (slot.priced || !minds_being_asked(*slot.package, variant, value.text)) return;
        value.asked = &new_support(formula_.fresh(), *slot.package, false);
    }
    add_reason(*value.asked, condition);
}

// Asking for a variant that exists only under `+other` is asking for `+other` too.
void Encoder::pass_on_asking(Slot& slot) {
    std::vector<const Support*> passed;
    for (bool again = true; std::exchange(again, false);) {
        for (VariantVars& variant : slot.variants) {
            for (std::size_t v = 0; v < variant.values.size(); ++v) {
                const Support* asked = variant.values[v].asked;
                if (asked == nullptr || std::ranges::count(passed, asked) > 0) continue;
                passed.push_back(asked);
                for (std::size_t i = 0; i < variant.definitions.size(); ++i) {
                    const spec::Spec& when =
                        slot.package->recipe->specs[variant.definitions[i].when];
                    if (when.variants.empty()) continue;
                    const Lit condition =
                        formula_.all_of({asked->head, variant.chosen[i], slot.built});
                    for (const spec::Variant& other : when.variants) {
                        impose_variant(slot, other, condition);
                    }
                    again = true;
                }
            }
        }
    }
}

void Encoder::price_variants(Slot& slot) {
    slot.priced = true;
    for (VariantVars& variant : slot.variants) {
        for (const ValueVars& value : variant.values) price_value(slot, variant, value);
    }
}

void Encoder::price_value(Slot& slot, VariantVars& variant, const ValueVars& value) {
    for (std::size_t i = 0; i < variant.definitions.size(); ++i) {
        const recipe::VariantDef& definition = variant.definitions[i];
        if (is_default(*slot.package, definition, value.text)) {
            if (definition.kind != spec::Variant::Kind::multi) continue;
            const Lit dropped = formula_.both(variant.chosen[i], ~value.holds);
            charge_node(slot, Cost::root_defaults, Cost::defaults, {dropped});
            keep_default(slot, definition, value.text, dropped);
            continue;
        }
        const bool is_implied = variant.definitions.size() == 1 && slot.lookalikes.empty();
        Lit taken = formula_.both(value.holds, is_implied ? yes : variant.chosen[i]);
        if (value.asked != nullptr) {
            if (slot.lookalikes.empty()) charge(Cost::tie_break, {taken});
            taken = formula_.both(taken, ~value.asked->head);
        }
        charge_node(slot, Cost::root_variants, Cost::variants,
                    {taken, position(definition, value.text)});
        keep_default(slot, definition, value.text, taken);
    }
}

// No source is worth a departure from a default, wherever the default is to be had.
void Encoder::keep_default(Slot& slot, const recipe::VariantDef& definition, std::string_view value,
                           Lit departs) {
    const Package& package = *slot.package;
    const Baseline* baseline = site_.baseline();
    if (baseline == nullptr) return;
    const bool is_dropped = is_default(package, definition, value);
    if (baseline->shows(package.name, definition.name, value, !is_dropped)) return;
    Lits offered;
    for (const recipe::VariantDef::Value& listed : definition.values) {
        if (is_dropped ? listed.text == value : is_default(package, definition, listed.text))
            offered.push_back(holds(slot, package.recipe->specs[listed.when], yes));
    }
    formula_.add({~departs, ~slot.built, offered.empty() ? no : ~formula_.any_of(offered)});
}

}  // namespace weft::solve

// Variants: which values each can have, and how a spec tests, imposes and propagates them.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "solve/encoder.hpp"
#include "solve/request.hpp"
#include "solve/variant_values.hpp"

namespace weft::solve {
namespace {

using VariantKind = spec::Variant::Kind;
using recipe::VariantDef;

bool node_has(const spec::Node& node, std::string_view variant, std::string_view value) {
    const spec::Variant* own = node.variant(variant);
    return own != nullptr && has(own->values, value);
}

// The conditions under which a variant has `value`, or if that is empty, exists.
Cause only_under(const Package& package, const VariantVars& variant, std::string_view value) {
    Cause cause{about(package.name), value.empty()
                                         ? fmt::format("has the variant {} only when", variant.name)
                                         : fmt::format("has {}={} only when", variant.name, value)};
    for (const VariantDef& definition : variant.definitions) {
        cause.origin = origin_of(definition.place);
        if (value.empty() || position(definition, value) > 0)
            cause.objects.push_back(package.recipe->specs[definition.when]);
    }
    if (cause.objects.empty()) cause.verb = fmt::format("no longer has {}={}", variant.name, value);
    return cause;
}

Cause keeps_default(const Package& package, const VariantDef& definition) {
    Cause cause{about(package.name),
                fmt::format("keeps its default {} unless you ask for", definition.name),
                {},
                origin_of(definition.place)};
    if (definition.kind != VariantKind::boolean) {
        cause.verb += " another";
    } else {
        const bool is_on = is_default(package, definition, "true");
        cause.verb =
            fmt::format("stays {}{} unless you ask for", is_on ? '+' : '~', definition.name);
        cause.objects = {
            spec::Spec::parse(fmt::format("{}{}", is_on ? '~' : '+', definition.name))};
    }
    return cause;
}

}  // namespace

void Encoder::declare_variants(Slot& slot) {
    const Package& package = *slot.package;
    const auto add_value = [](VariantVars& variant, std::string_view text) {
        if (variant.find(text) == nullptr) variant.values.push_back({text});
    };
    for (std::span rest(package.recipe->variants); !rest.empty();) {
        const auto end =
            std::ranges::find_if(rest, [&](const auto& d) { return d.name != rest[0].name; });
        VariantVars& variant =
            slot.variants.emplace_back(VariantVars{rest[0].name, {rest.begin(), end}});
        rest = {end, rest.end()};
        for (const VariantDef& definition : variant.definitions) {
            for (const std::string_view text : definition.defaults) add_value(variant, text);
            for (const VariantDef::Value& listed : definition.values)
                add_value(variant, listed.text);
        }
        const VariantDef& first = variant.definitions.front();
        variant.is_switch = variant.definitions.size() == 1 && first.when == recipe::always &&
                            first.kind == VariantKind::boolean;
    }
    for (const recipe::Demand& demand : package.demands) {
        VariantVars* variant = slot.variant(demand.variant);
        if (variant != nullptr && variant->is_open()) add_value(*variant, demand.value);
    }
    for (const spec::Variant& chosen : package.defaults) {
        VariantVars* variant = slot.variant(chosen.name);
        if (variant == nullptr || !variant->is_open()) continue;
        for (const std::string& text : chosen.values) add_value(*variant, text);
    }
    // An install may predate the recipe's variants, or have outlived some.
    for (const spec::NodePtr& node : *package.candidates) {
        std::size_t switches = 0;
        for (const spec::Variant& own : node->variants) {
            if (is_automatic_variant(own.name)) continue;
            VariantVars* variant = slot.variant(own.name);
            if (variant == nullptr) variant = &slot.variants.emplace_back(VariantVars{own.name});
            for (const std::string& text : own.values) add_value(*variant, text);
            if (variant->values.size() != 2 || own.values.size() != 1) variant->is_switch = false;
            switches += variant->is_switch ? 1 : 0;
        }
        if (std::cmp_equal(switches, std::ranges::count_if(slot.variants, &VariantVars::is_switch)))
            continue;
        for (VariantVars& variant : slot.variants) {
            variant.is_switch = variant.is_switch && node->variant(variant.name) != nullptr;
        }
    }

    for (VariantVars& variant : slot.variants) {
        variant.is_switch = variant.is_switch && variant.values.size() == 2;
        for (ValueVars& value : variant.values) {
            const bool is_second = variant.is_switch && &value == &variant.values.back();
            value.holds = is_second ? ~variant.values.front().holds : formula_.fresh();
        }
        for (const ValueVars& value : variant.values) {
            if (variant.definitions.empty()) break;
            const VariantDef& last = variant.definitions.back();
            if (last.when == recipe::always && is_default(package, last, value.text)) {
                formula_.expect(value.holds);
            }
        }
    }
    for (const recipe::Demand& demand : package.demands) {
        VariantVars* variant = slot.variant(demand.variant);
        ValueVars* value = variant != nullptr ? variant->find(demand.value) : nullptr;
        if (value == nullptr || !minds_being_asked(package, *variant, value->text)) continue;
        if (value->asked == nullptr) value->asked = &new_support(formula_.fresh(), package);
        value->asked->by = demand.by;  // the settings' come last, and stand for everybody
        formula_.imply(value->asked->head, value->holds);
    }
}

// An open variant takes any value that comes up while its own recipe is read.
ValueVars* Encoder::value_of(Slot& slot, VariantVars& variant, std::string_view text) {
    if (ValueVars* known = variant.find(text)) return known;
    if (!variant.is_open() || slot.stage == Slot::Stage::complete) return nullptr;
    ValueVars& value = variant.values.emplace_back(ValueVars{text, formula_.fresh()});
    if (!variant.chosen.empty()) {
        define_value(slot, variant, value);
        for (const ValueVars& other : std::span(variant.values).first(variant.values.size() - 1)) {
            if (is_single(variant) || other.text == "none")
                formula_.imply(value.holds, ~other.holds);
        }
    }
    if (slot.priced) price_value(slot, variant, value);
    return &value;
}

void Encoder::define_variants(Slot& slot) {
    const Package& package = *slot.package;
    const recipe::SpecTable& specs = package.recipe->specs;
    for (VariantVars& variant : slot.variants) {
        Lits chosen(variant.definitions.size());
        for (std::size_t i = chosen.size(); i-- > 0;) {
            const Lit applies = holds(slot, specs[variant.definitions[i].when], slot.present);
            chosen[i] = formula_.both(applies, ~variant.defined);
            variant.defined = formula_.either(applies, variant.defined);
        }
        variant.chosen = std::move(chosen);
        for (ValueVars& value : variant.values) define_value(slot, variant, value);
        if (!variant.is_switch) exclude_values(slot, variant);
    }

    for (VariantVars& variant : slot.variants) {
        for (const VariantDef& definition : variant.definitions) {
            for (const VariantDef::Value& listed : definition.values) {
                if (listed.when == recipe::always) continue;
                const Lit on = because(Why::variant, &listed, [&package, &definition, &listed] {
                    return Cause{about(package.name),
                                 fmt::format("has {}={} only when", definition.name, listed.text),
                                 {package.recipe->specs[listed.when]},
                                 origin_of(definition.place)};
                });
                const Lit condition = formula_.both(on, variant.find(listed.text)->holds);
                impose(slot, specs[listed.when], condition, {});
                impose_on_neighbours(slot, specs[listed.when], condition, {});
            }
        }
    }
    pass_on_asking(slot);
}

void Encoder::define_value(Slot& slot, VariantVars& variant, ValueVars& value) {
    const Package& package = *slot.package;
    Lits ways{slot.built};
    for (const Lookalikes& group : slot.lookalikes) {
        if (!node_has(*group.example, variant.name, value.text)) continue;
        formula_.imply(group.chosen, value.holds);
        if (formula_.guess(group.chosen)) formula_.expect(value.holds);
        ways.push_back(group.chosen);
    }
    if (variant.is_switch) return;

    Lits allowing;
    for (std::size_t i = 0; i < variant.definitions.size(); ++i) {
        const VariantDef& definition = variant.definitions[i];
        if (position(definition, value.text) == 0) continue;
        allowing.push_back(variant.chosen[i]);
        if (!variant.steered && formula_.guess(variant.chosen[i]) && formula_.guess(slot.built) &&
            is_default(package, definition, value.text)) {
            formula_.expect(value.holds);
        }
    }
    if (!variant.definitions.empty()) {
        // One cause serves for all the values that every definition has.
        const auto text =
            allowing.size() == variant.definitions.size() ? std::string_view() : value.text;
        allowing.push_back(
            ~because(Why::variant, variant.definitions.data(), text,
                     [&package, &variant, text] { return only_under(package, variant, text); }));
    }
    if (slot.built != slot.present) {
        formula_.imply_any(value.holds, ways);
        allowing.push_back(~slot.built);
    }
    formula_.imply_any(value.holds, allowing);
}

void Encoder::exclude_values(Slot& slot, VariantVars& variant) {
    Lits all;
    for (const ValueVars& value : variant.values) all.push_back(value.holds);
    if (is_single(variant)) {
        formula_.at_most_one(all, slot.built == slot.present ? yes : slot.built);
        return;
    }
    if (const ValueVars* none = variant.find("none")) {
        const Lit on = because(Why::variant, slot.package, variant.name, [&slot, &variant] {
            return Cause{about(slot.package->name),
                         fmt::format("cannot have {}=none beside another value", variant.name)};
        });
        for (const Lit other : all) {
            if (other != none->holds) formula_.add({~on, ~slot.built, ~none->holds, ~other});
        }
    }
    for (std::size_t i = 0; i < variant.definitions.size(); ++i) {
        const VariantDef& definition = variant.definitions[i];
        Lits rivals = definition.kind == VariantKind::multi ? Lits{} : all;
        const auto is_real = [](const auto& set) { return !has(set, "none"); };
        if (std::ranges::count_if(definition.disjoint_sets, is_real) > 1) {
            for (const auto& set : definition.disjoint_sets) {
                Lits members;
                for (const std::string_view text : set) {
                    if (const ValueVars* value = variant.find(text))
                        members.push_back(value->holds);
                }
                rivals.push_back(formula_.any_of(std::move(members)));
            }
        }
        if (!rivals.empty())
            formula_.at_most_one(rivals, formula_.both(variant.chosen[i], slot.built));
    }
}

void Encoder::require_values(Slot& slot) {
    const Package& package = *slot.package;
    for (VariantVars& variant : slot.variants) {
        Lits some{~variant.defined};
        Lits asked;
        for (const ValueVars& value : variant.values) {
            some.push_back(value.holds);
            if (value.asked != nullptr) asked.push_back(value.asked->head);
        }
        if (!variant.is_switch) formula_.imply_any(slot.built, some);

        for (std::size_t i = 0; i < variant.definitions.size(); ++i) {
            const VariantDef& definition = variant.definitions[i];
            if (!definition.sticky) continue;
            const Lit on = because(Why::sticky, &definition, [&package, &definition] {
                return keeps_default(package, definition);
            });
            for (const ValueVars& value : variant.values) {
                if (!is_default(package, definition, value.text)) continue;
                Lits clause = asked;
                clause.insert(clause.end(), {~on, ~slot.built, ~variant.chosen[i], value.holds});
                formula_.add(clause);
            }
        }
    }
}

void Encoder::test_variant(Slot& slot, const spec::Variant& wanted, Lits& conjuncts) {
    VariantVars* variant = slot.variant(wanted.name);
    if (variant == nullptr) {
        if (!wanted.propagate && !wanted.values.empty()) conjuncts.push_back(no);
        return;
    }
    for (const std::string& text : wanted.values) {
        const ValueVars* value = value_of(slot, *variant, text);
        conjuncts.push_back(value != nullptr ? value->holds : no);
    }
    if (!wanted.exact || wanted.kind == VariantKind::boolean) return;
    for (const ValueVars& value : variant->values) {
        if (!has(wanted.values, value.text)) conjuncts.push_back(~value.holds);
    }
}

void Encoder::impose_variant(Slot& slot, const spec::Variant& wanted, Lit condition) {
    Lits conjuncts;
    test_variant(slot, wanted, conjuncts);
    for (const Lit conjunct : conjuncts) formula_.imply(condition, conjunct);
    VariantVars* variant = slot.variant(wanted.name);
    if (variant == nullptr || wanted.values.empty()) return;

    const bool likely = formula_.guess(condition);
    variant->steered = variant->steered || (likely && is_single(*variant));
    for (ValueVars& value : variant->values) {
        if (has(wanted.values, value.text)) {
            note_asked(slot, *variant, value, condition);
            if (likely) formula_.expect(value.holds);
        } else if (likely && (is_single(*variant) || value.text == "none")) {
            formula_.expect(~value.holds);
        }
    }
}

void Encoder::propagate_variant(Slot& source, const spec::Variant& wanted, Lit condition) {
    auto known = std::ranges::find(propagations_, &wanted, [](const auto& p) { return p.first; });
    if (known == propagations_.end()) {
        Reach& reach = new_reach(spec::dep::all, true);
        known = propagations_.emplace(known, &wanted, &reach);
        // NOLINTNEXTLINE(modernize-loop-convert): inheriting may append to it
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            if (slots_[i].priced) inherit_variant(slots_[i], wanted, reach);
        }
    }
    mark(*known->second, source, condition);
}

// A node below the source takes a propagated value if it has the variant and the value.
void Encoder::inherit_variant(Slot& slot, const spec::Variant& wanted, Reach& reach) {
    VariantVars* variant = slot.variant(wanted.name);
    if (variant == nullptr) return;
    const Lit is_below = reached(reach, slot);
    if (formula_.guess(slot.present)) formula_.expect(is_below);

    Lit overruled = no;
    for (std::size_t i = variant->definitions.size(); i-- > 0;) {
        const VariantDef& definition = variant->definitions[i];
        const Lit applies = holds(slot, slot.package->recipe->specs[definition.when], is_below);
        spec::Variant taken{wanted.name};
        std::ranges::copy_if(
            wanted.values, std::back_inserter(taken.values),
            [&](const std::string& text) { return position(definition, text) > 0; });
        if (!taken.values.empty()) {
            const Lit condition = formula_.both(applies, ~overruled);
            for (const ValueVars& value : variant->values) {
                if (has(wanted.values, value.text)) continue;
                formula_.add(
                    {~condition, ~value.holds, value.asked != nullptr ? value.asked->head : no});
            }
            impose_variant(slot, site_.keep({.variants = {taken}}).variants.front(), condition);
        }
        overruled = formula_.either(overruled, applies);
    }
}

}  // namespace weft::solve

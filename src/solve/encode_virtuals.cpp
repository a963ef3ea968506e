// Virtuals. One provider serves the whole graph, except that C and C++ may have two.
#include <fmt/core.h>

#include <algorithm>

#include "solve/counter.hpp"
#include "solve/encoder.hpp"

namespace weft::solve {

Virtual& Encoder::virtual_of(Package& package) {
    const auto [entry, is_new] = virtuals_.try_emplace(&package);
    Virtual& virt = entry->second;
    if (!is_new) return virt;
    virt.package = &site_.load(package);
    virt.present = formula_.fresh();
    virt.users = &new_support(virt.present, package);
    list_offers(virt);
    price_offers(virt);
    prefer_roots(virt);

    for (Virtual::Offer& offer : virt.offers) {
        when_described(*offer.slot, [this, &virt, &offer] { check_offer(virt, offer); });
    }
    return virt;
}

void Encoder::list_offers(Virtual& virt) {
    const Package& package = *virt.package;
    const bool must_exist = package.must_exist();
    Lits all;
    for (const Provider& provider : package.providers) {
        for (Slot* slot : slots_of(*provider.package)) {
            if (must_exist && slot->copy > 0 && is_kept_first(*provider.package)) break;
            Virtual::Offer& offer =
                virt.offers.emplace_back(Virtual::Offer{slot, provider.rank, formula_.fresh()});
            all.push_back(offer.provides);
            formula_.imply(offer.provides, slot->present);
            formula_.imply(offer.provides, virt.present);
            if (package.copies > 1) offer.users = &new_support(offer.provides, package);
            if (!must_exist) continue;
            const Lit on = because(Why::must_exist, slot->package, "serves", [&package, slot] {
                return Cause{about(slot->package->name),
                             fmt::format("must be external or installed to serve as {}",
                                         is_language(package.name) ? "a compiler" : package.name)};
            });
            formula_.add({~on, ~offer.provides, ~built(*slot)});
        }
    }
    if (package.copies == 1) {
        formula_.at_most_one(all, because(Why::rule, &package, "one", [&package] {
                                 return Cause{.verb = "only one package can provide",
                                              .objects = {about(package.name)}};
                             }));
    } else {
        Counter counter(all);
        formula_.add({~counter.at_least(formula_, package.copies + 1)});
        for (std::size_t count = 2; count <= package.copies; ++count) {
            charge(Cost::duplicates,
                   {counter.at_least(formula_, count), static_cast<long>(count) - 1});
        }
    }
    if (all.empty()) {
        all.push_back(~because(Why::rule, &package, "none", [&package] {
            return Cause{
                .verb = "nothing that is external or installed provides",
                .objects = {about(package.name)},
                .message = is_language(package.name) ? "`weft compiler find` adds compilers" : ""};
        }));
    }
    formula_.imply_any(virt.present, all);

    // The likeliest provider: one that the user named, else the best that is at hand, else the
    // best.
    const auto best = std::ranges::max_element(virt.offers, {}, [&](const Virtual::Offer& offer) {
        return std::pair(offer.slot->copy == 0 && site_.is_requested(offer.slot->package->name),
                         offer.slot->copy == 0 && package.rules.empty() &&
                             built(*offer.slot) != offer.slot->present);
    });
    if (best != virt.offers.end()) formula_.expect(best->provides);
}

void Encoder::price_offers(Virtual& virt) {
    const Package& package = *virt.package;
    Cost cost = is_language(package.name) ? Cost::compilers : Cost::providers;
    if (package.name == language_runtime_virtual) cost = Cost::runtime_providers;

    for (Virtual::Offer& offer : virt.offers) {
        charge_node(*offer.slot, cost, {offer.provides, offer.rank});
        for (const Rule& rule : package.rules) {
            const Lit active =
                rule.when->empty()
                    ? offer.provides
                    : formula_.both(offer.provides, has_attributes(*offer.slot, *rule.when));
            const std::span<const Lit> rungs = apply_rule(*offer.slot, package, rule, active);
            if (is_language(package.name)) {
                offer.rule_costs.emplace_back(rule.weight, rungs);
            } else {
                charge(Cost::requirement, {active, rule.weight, rungs});
            }
        }
    }
}

// A root that can provide the virtual does, or else another root.
void Encoder::prefer_roots(Virtual& virt) {
    if (is_language(virt.package->name)) return;
    for (const Virtual::Offer& offer : virt.offers) {
        if (offer.slot->copy > 0 || !site_.is_root(offer.slot->package->name)) continue;
        virt.by_roots.push_back(offer.provides);
    }
}

// The provider's side: it must provide the virtual, and limits the virtual's version.
void Encoder::check_offer(Virtual& virt, const Virtual::Offer& offer) {
    Slot& slot = *offer.slot;
    const recipe::Recipe* recipe = slot.package->recipe;
    if (recipe == nullptr) return;
    const bool is_root = std::ranges::count(virt.by_roots, offer.provides) > 0;

    Lits able;
    recipe::Place place;
    std::vector<recipe::SpecId> conditions;
    for (const recipe::ProvidesDef& directive : recipe->provides) {
        for (const recipe::SpecId id : directive.virtuals) {
            const spec::Spec& provided = recipe->specs[id];
            if (provided.name != virt.package->name) continue;
            const Lit applies = holds(slot, recipe->specs[directive.when], slot.present);
            able.push_back(applies);
            place = directive.place;
            if (purpose_ == Purpose::explain) conditions.push_back(directive.when);
            if (is_root) formula_.imply_any(formula_.both(applies, virt.present), virt.by_roots);
            if (applies == no || provided.versions.is_any()) continue;
            const Lit on =
                because(Why::provision, &directive, provided.name, [recipe, &directive, &provided] {
                    return Cause{about(recipe->name, recipe->specs[directive.when]),
                                 "provides only",
                                 {provided},
                                 origin_of(directive.place)};
                });
            formula_.add({~on, ~offer.provides, ~applies, in_range(virt, provided.versions)});
        }
    }
    able.push_back(
        ~because(Why::provision, recipe, virt.package->name, [recipe, &virt, conditions, place] {
            Cause cause{about(recipe->name),
                        fmt::format("provides {} only when", virt.package->name),
                        {},
                        origin_of(place)};
            for (const recipe::SpecId when : conditions)
                cause.objects.push_back(recipe->specs[when]);
            return cause;
        }));
    formula_.imply_any(offer.provides, able);
}

// A virtual has no list of versions. Ranges on a line can all hold if each two of them can.
Lit Encoder::in_range(Virtual& virt, const spec::VersionSet& versions) {
    if (versions.is_any()) return yes;
    for (const auto& [known, lit] : virt.ranges) {
        if (known == versions) return lit;
    }
    const Lit lit = formula_.fresh();
    for (const auto& [other, other_lit] : virt.ranges) {
        if (!versions.intersects(other)) formula_.imply(lit, ~other_lit);
        if (versions.satisfies(other)) formula_.imply(lit, other_lit);
        if (other.satisfies(versions)) formula_.imply(other_lit, lit);
    }
    virt.ranges.emplace_back(versions, lit);
    return lit;
}

void Encoder::connect_virtual(Need& need) {
    Virtual& virt = virtual_of(*need.target);
    Slot& parent = *need.parent;
    add_reason(*virt.users, need.holds);
    virt.needs.push_back(&need);

    Lits choices;
    for (const Virtual::Offer& offer : virt.offers) {
        const Lit edge = edge_to(parent, *offer.slot);
        if (edge == no) continue;
        const Lit taken = choices.emplace_back(formula_.fresh());
        need.options.push_back({offer.slot, taken});
        formula_.imply(taken, need.holds);
        formula_.imply(taken, edge);
        if (offer.users != nullptr) {
            add_reason(*offer.users, taken);
        } else {
            formula_.imply(taken, offer.provides);
            formula_.add({~need.holds, ~offer.provides, taken});
        }
        for (const auto& [weight, rungs] : offer.rule_costs) {
            charge(Cost::requirement, {taken, weight, rungs});
        }
    }
    if (virt.package->copies > 1) formula_.at_most_one(choices);
    if (!virt.offers.empty()) formula_.imply_any(need.holds, choices);
}

// Each reason to need the virtual is a reason to need its provider.
void Encoder::reach_providers(Need& need) {
    std::map<spec::DepTypes, Lits> by_types;
    for (const Reason& reason : need.reasons) by_types[reason.types].push_back(reason.holds);
    for (auto& [types, reasons] : by_types) {
        const Lit wanted = by_types.size() == 1 ? yes : formula_.any_of(std::move(reasons));
        for (const Option& option : need.options) {
            Need& real = *need.parent->need(*option.slot->package);
            real.reasons.push_back({formula_.both(option.taken, wanted), types, nullptr, &need});
        }
    }
}

Lit Encoder::provides(Package& virt, const Slot& slot) {
    if (!virt.is_virtual) return no;
    const std::vector<Virtual::Offer>& offers = virtual_of(virt).offers;
    const auto offer = std::ranges::find(offers, &slot, &Virtual::Offer::slot);
    return offer == offers.end() ? no : offer->provides;
}

Lit Encoder::uses(Slot& parent, Package& virt, const Slot& provider) {
    const Need* need = virt.is_virtual ? need_of(parent, virt) : nullptr;
    if (need == nullptr) return no;
    const auto option = std::ranges::find(need->options, &provider, &Option::slot);
    return option == need->options.end() ? no : option->taken;
}

}  // namespace weft::solve

// Conflicts, requirements and preferences.
#include <algorithm>

#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

Cause describe_rule(const Site& site, const Package& owner, const Rule& rule) {
    Cause cause{.subject = about(owner.name, *rule.when),
                .verb = rule.kind == Rule::Kind::conflict ? "must not be"
                        : rule.configured                 ? "is required to be"
                                                          : "requires",
                .origin = origin_of(rule.place),
                .message = std::string(rule.message),
                .configured = rule.configured};
    for (const spec::Spec* alternative : rule.as_written()) {
        if (!alternative->empty()) cause.objects.push_back(*alternative);
    }
    const auto is_out_of_reach = [&](const spec::Spec& each) {
        return !each.arch.target.empty() &&
               std::ranges::none_of(site.targets(), [&](const spec::Target* target) {
                   return spec::target_in(target->name, each.arch.target);
               });
    };
    if (cause.message.empty() && std::ranges::all_of(cause.objects, is_out_of_reach))
        cause.message = "this machine cannot build for that";
    if (rule.kind == Rule::Kind::one_of && cause.objects.size() > 1)
        cause.verb += " exactly one of";
    return cause;
}

}  // namespace

void Encoder::declare_conflicts(Slot& slot) {
    const Package& package = *slot.package;
    const recipe::SpecTable& specs = package.recipe->specs;
    Lits together;
    for (const recipe::ConflictDef& directive : package.recipe->conflicts) {
        const spec::Spec& what = specs[directive.spec];
        const bool is_other = !what.name.empty() && what.name != package.name;
        together = {slot.built,
                    is_other ? conflicts_with_other(slot, what) : holds(slot, what, yes)};
        if (together.back() == no || !test(slot, specs[directive.when], together)) continue;

        together.push_back(because(Why::conflict, &directive, [&package, &what, &directive] {
            return Cause{about(package.name, package.recipe->specs[directive.when]),
                         "conflicts with",
                         {what},
                         origin_of(directive.place),
                         std::string(directive.message)};
        }));
        formula_.forbid(together);
    }
}

// A conflict that names another package: the two may not end up in one process.
Lit Encoder::conflicts_with_other(Slot& slot, Specs other) {
    Package& package = site_.package(other.name);
    if (package.is_virtual) return no;
    Lits ways;
    for (Slot* copy : slots_of(package)) {
        Lit together = formula_.both(in_root_set(slot), in_root_set(*copy));
        if (Need* need = need_of(slot, package)) {
            const Lit linked = typed(*need, not_build);
            together = formula_.either(together, formula_.both(linked, edge_to(slot, *copy)));
        }
        ways.push_back(formula_.both(together, has_attributes(*copy, other)));
    }
    return formula_.any_of(std::move(ways));
}

void Encoder::declare_rules(Slot& slot) {
    const std::vector<Rule>& rules = slot.package->rules;
    Lits active;
    for (const Rule& rule : rules) {
        const Lit scope = rule.below.empty() ? slot.present : below(rule.below, slot);
        active.push_back(holds(slot, *rule.when, scope));
    }
    // In Spack, an alternative that several rules share waives no cost unless all are active.
    const auto counts_as_asking = [&](Specs alternative) {
        Lits sharers;
        for (std::size_t i = 0; i < rules.size() && !alternative.variants.empty(); ++i) {
            const auto is_same = [&](const spec::Spec* other) { return *other == alternative; };
            if (std::ranges::any_of(rules[i].alternatives, is_same)) sharers.push_back(active[i]);
        }
        return alternative.flags.empty() ? formula_.all_of(std::move(sharers)) : yes;
    };
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const auto rungs = apply_rule(slot, *slot.package, rules[i], active[i], counts_as_asking);
        charge(Cost::requirement, {active[i], rules[i].weight, rungs});
    }
}

// Returns the rungs of "no alternative up to this one is met". `owner` is the slot's package, or a
// virtual that it provides; then the slot may still be a stub.
std::span<const Lit> Encoder::apply_rule(Slot& slot, const Package& owner, const Rule& rule,
                                         Lit active,
                                         const std::function<Lit(Specs)>& counts_as_asking) {
    if (active == no) return {};
    active = formula_.both(active, because(Why::requirement, &rule, [this, &owner, &rule] {
                               return describe_rule(site_, owner, rule);
                           }));
    const Author author{Author::Kind::requirement, &owner};

    Lits met;
    for (const spec::Spec* alternative : rule.alternatives) {
        const std::string& name = alternative->name;
        if (!name.empty() && name != slot.package->name) {
            met.push_back(no);
        } else if (*alternative == spec::Spec{.name = name}) {
            met.push_back(yes);
        } else {
            // Met, it counts as asked for. With `%`, a node need not claim all that it meets.
            const bool is_wanted = met.empty() && rule.kind != Rule::Kind::conflict;
            const Lit claimed =
                met.emplace_back(formula_.fresh(is_wanted && formula_.guess(active)));
            const bool may_decline = rule.kind != Rule::Kind::conflict &&
                                     std::ranges::any_of(alternative->edges, &spec::Edge::direct);
            formula_.imply(claimed, active);
            const Lit asks =
                counts_as_asking ? formula_.both(claimed, counts_as_asking(*alternative)) : claimed;
            when_described(slot, [=, this, &slot, &rule] {
                const Lit actual = test_requirement(slot, *alternative);
                formula_.imply(claimed, actual);
                if (!may_decline) formula_.add({~active, ~actual, claimed});
                if (rule.kind == Rule::Kind::conflict) return;
                impose(slot, *alternative, asks, author);
                impose_on_neighbours(slot, *alternative, claimed, author);
            });
        }
    }
    formula_.imply_any(active, met);
    if (rule.takes_one()) formula_.at_most_one(met, active);

    Lits& rungs = ladders_.emplace_back();
    for (std::size_t i = 0; i + 1 < met.size(); ++i) {
        rungs.push_back(formula_.both(rungs.empty() ? yes : rungs.back(), ~met[i]));
    }
    return rungs;
}

}  // namespace weft::solve

// Edges. A Need holds exactly when one of its reasons does, and then takes one of its options.
#include <fmt/core.h>

#include <algorithm>

#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

// As `depends_on("mpich+fortran", when="^mpich")` does, which is never why mpich is there.
bool only_refines(const recipe::Recipe& recipe, const recipe::DependencyDef& directive) {
    return std::ranges::any_of(recipe.specs[directive.when].edges, [&](const spec::Edge& edge) {
        return edge.spec.name == recipe.specs[directive.spec].name;
    });
}

// The conditions under which a recipe depends on `name`, without those that another covers.
Cause only_when(const Package& package, const std::string& name) {
    constexpr std::size_t most_shown = 3;
    const recipe::SpecTable& specs = package.recipe->specs;
    Cause cause{about(package.name), fmt::format("depends on {} only when", name)};
    for (const recipe::DependencyDef& directive : package.recipe->dependencies) {
        if (specs[directive.spec].name != name || only_refines(*package.recipe, directive))
            continue;
        const spec::Spec& when = specs[directive.when];
        if (std::ranges::any_of(cause.objects, [&](auto& other) { return when.satisfies(other); }))
            continue;
        std::erase_if(cause.objects,
                      [&](const spec::Spec& other) { return other.satisfies(when); });
        if (cause.objects.empty()) cause.origin = origin_of(directive.place);
        cause.objects.push_back(when);
    }
    if (cause.objects.size() > most_shown) {
        cause.message = fmt::format("or in {} more cases", cause.objects.size() - most_shown);
        cause.objects.resize(most_shown);
    }
    return cause;
}

}  // namespace

// Knowing what a slot can never depend on lets conditions such as `%nvhpc` fold away.
void Encoder::list_possible_needs(Slot& slot) {
    std::vector<const Package*>& possible = slot.may_need;
    const auto add = [&](std::string_view name) {
        Package& target = site_.package(name);
        possible.push_back(&target);
        if (!target.is_virtual) return;
        for (const Provider& provider : site_.load(target).providers)
            possible.push_back(provider.package);
    };
    std::ranges::for_each(site_.catalog().dependency_names(slot.package->name), add);
    if (std::ranges::any_of(possible, &Package::is_compiler)) {
        for (const recipe::RuntimeRule& rule : site_.runtime_rules()) {
            if (rule.kind == recipe::RuntimeRule::Kind::depends_on) add(rule.spec.name);
        }
    }
    // An install may depend on what its recipe no longer does.
    std::vector<std::string_view> seen;
    for (const spec::NodePtr& node : *slot.package->candidates) {
        for (const spec::Dependency& dependency : node->dependencies) {
            if (dependency.types == spec::dep::build) continue;
            if (std::ranges::count(seen, dependency.node->name) == 0)
                add(seen.emplace_back(dependency.node->name));
            for (const std::string& name : dependency.virtuals) {
                if (std::ranges::count(seen, name) == 0) add(seen.emplace_back(name));
            }
        }
    }
    std::ranges::sort(possible);
}

// Null if the slot cannot depend on `target`.
Need* Encoder::need_of(Slot& slot, Package& target) {
    if (Need* known = slot.need(target)) return known;
    if (slot.stage == Slot::Stage::complete ||
        !std::ranges::binary_search(slot.may_need, &target)) {
        return nullptr;
    }
    Need& need = slot.needs.emplace_back(Need{&slot, &target, formula_.fresh()});
    // Reasons from candidates all come before this; any other is a reason for a build.
    if (slot.priced && slot.built != slot.present) formula_.imply(need.holds, slot.built);
    if (target.is_virtual) {
        connect_virtual(need);
    } else {
        connect(need);
    }
    return &need;
}

void Encoder::connect(Need& need) {
    const std::span<Slot* const> copies = slots_of(*need.target);
    Lits choices;
    for (Slot* child : copies) {
        // An edge to oneself or to the only root closes a cycle, which an explanation should name.
        const bool is_top = child->root == yes && site_.roots().size() == 1;
        if (purpose_ == Purpose::solve && (child == need.parent || is_top)) continue;
        const Lit taken = choices.emplace_back(copies.size() == 1 ? need.holds : formula_.fresh());
        child->incoming.emplace_back(&need, need.options.size());
        need.options.push_back({child, taken});
        add_reason(*child->parents, taken);
        if (child->used_as_library != no) {
            formula_.add({~taken, ~typed(need, spec::dep::link), child->used_as_library});
        }
        if (copies.size() == 1) break;
        formula_.imply(taken, need.holds);
        when_described(*child, [this, child, taken] {
            charge(Cost::edge_versions,
                   {formula_.both(taken, ~child->root), 1, child->version.rungs()});
        });
    }
    needs_.push_back(&need);
    if (choices.size() == 1 && choices.front() == need.holds) return;
    formula_.imply_any(need.holds, choices);
    formula_.at_most_one(choices);
}

// Guesses that the need holds, and reads the package that it most likely leads to.
void Encoder::favour(Need& need) {
    if (formula_.guess(need.holds) || need.options.empty()) return;
    auto option = need.options.begin();
    if (need.target->is_virtual) {
        Virtual& virt = virtual_of(*need.target);
        formula_.expect(virt.present);
        option = std::ranges::find_if(need.options, [&](const Option& o) {
            return formula_.guess(provides(*need.target, *o.slot));
        });
        if (option == need.options.end()) option = need.options.begin();
        Need& real = *need.parent->need(*option->slot->package);
        favour(real, *std::ranges::find(real.options, option->slot, &Option::slot));
    }
    favour(need, *option);
}

void Encoder::favour(Need& need, const Option& option) {
    formula_.expect(need.holds);
    formula_.expect(option.taken);
    formula_.expect(option.slot->present);
    advance(*option.slot, Slot::Stage::described);
}

Need* Encoder::depend(Slot& slot, Specs wanted, Reason reason) {
    Package& target = site_.package(wanted.name);
    Need* need = need_of(slot, target);
    if (need == nullptr) {
        formula_.add({~reason.holds});
        return nullptr;
    }
    need->reasons.push_back(reason);
    if (formula_.guess(reason.holds)) favour(*need);
    for (const auto& [types, lit] : need->typed) {
        if (formula_.guess(reason.holds) && (types & reason.types) != 0) formula_.expect(lit);
    }

    const Author author{Author::Kind::dependent, slot.package};
    if (target.is_virtual) {
        formula_.imply(reason.holds, in_range(virtual_of(target), wanted.versions));
    } else if (need->options.size() == 1) {
        impose(*need->options.front().slot, wanted, reason.holds, author);
    } else if (wanted != spec::Spec{.name = wanted.name}) {
        for (const Option& option : need->options) {
            impose(*option.slot, wanted, formula_.both(reason.holds, option.taken), author);
        }
    }
    impose_on_neighbours(slot, wanted, reason.holds, author);
    return need;
}

void Encoder::declare_dependencies(Slot& slot) {
    const Package& package = *slot.package;
    const recipe::SpecTable& specs = package.recipe->specs;
    // Guesses about conditions on other dependencies are better once those are declared.
    for (const bool on_others : {false, true}) {
        for (const recipe::DependencyDef& directive : package.recipe->dependencies) {
            const spec::DepTypes types = site_.types_of(package, directive);
            if (types == 0) continue;
            const spec::Spec& when = specs[directive.when];
            if (when.edges.empty() == on_others) continue;
            Lit applies = holds(slot, when, slot.built);
            if (applies == no) continue;

            const spec::Spec& wanted = specs[directive.spec];
            // Switched off, it may still be an edge: else it would be needed, yet get no blame.
            if (purpose_ == Purpose::explain) {
                depend(
                    slot, site_.keep({.name = wanted.name}),
                    {formula_.both(applies, formula_.fresh()), types, on_others ? &when : nullptr});
            }
            const Lit on =
                because(Why::dependency, &directive, [&package, &when, &wanted, &directive] {
                    return Cause{
                        about(package.name, when), "needs", {wanted}, origin_of(directive.place)};
                });
            applies = formula_.both(applies, on);
            depend(slot, wanted,
                   {applies, types, on_others ? &when : nullptr, nullptr, directive.extends});
        }
    }
    if (purpose_ == Purpose::explain) allow_unwritten_edges(slot);
}

// That a conditional dependency is absent can be a cause too, so that also has a switch.
void Encoder::allow_unwritten_edges(Slot& slot) {
    const Package& package = *slot.package;
    std::map<std::string_view, spec::DepTypes> conditional;
    for (const bool is_always : {false, true}) {
        for (const recipe::DependencyDef& directive : package.recipe->dependencies) {
            const spec::DepTypes types = site_.types_of(package, directive);
            if (types == 0 || (directive.when == recipe::always) != is_always) continue;
            const std::string& name = package.recipe->specs[directive.spec].name;
            if (is_always) {
                conditional.erase(name);
            } else if (!only_refines(*package.recipe, directive)) {
                conditional[name] |= types;
            }
        }
    }
    for (const auto& [name, types] : conditional) {
        const spec::Spec& wanted = site_.keep(about(name));
        const Lit on = because(Why::only_when, &package, name,
                               [&package, &wanted] { return only_when(package, wanted.name); });
        depend(slot, wanted, {formula_.all_of({~on, slot.built, formula_.fresh()}), types});
    }
}

void Encoder::apply_runtime_rules(Slot& slot) {
    using Kind = recipe::RuntimeRule::Kind;
    const Package& package = *slot.package;
    for (const recipe::RuntimeRule& rule : site_.runtime_rules()) {
        if (rule.kind == Kind::propagate ||
            (rule.kind == Kind::require && rule.package != package.name)) {
            continue;
        }
        Lit applies = holds(slot, rule.when, slot.built);
        if (applies == no) continue;
        const Lit on = because(Why::dependency, &rule, package.name, [&package, &rule] {
            return Cause{
                about(package.name, rule.when), "needs", {rule.spec}, {"the compiler's recipe"}};
        });
        applies = formula_.both(applies, on);
        if (rule.kind == Kind::require) {
            impose(slot, rule.spec, applies, {});
        } else {
            depend(slot, rule.spec, {applies, rule.types});
        }
    }
}

// Ties `lit` to the need's reasons of the given types. Before the slot is complete, a build may
// still have reasons of its own.
void Encoder::bind(Need& need, spec::DepTypes types, Lit lit) {
    Lits reasons;
    for (const Reason& reason : need.reasons) {
        if ((reason.types & types) == 0) continue;
        formula_.imply(reason.holds, lit);
        reasons.push_back(reason.holds);
    }
    if (need.parent->stage != Slot::Stage::complete) reasons.push_back(need.parent->built);
    formula_.imply_any(lit, reasons);
}

void Encoder::close_needs(Slot& slot) {
    for (Need& need : slot.needs) {
        if (need.target->is_virtual && slot.stage == Slot::Stage::complete) reach_providers(need);
    }
    for (Need& need : slot.needs) {
        bind(need, spec::dep::all, need.holds);
        for (const auto& [types, lit] : need.typed) bind(need, types, lit);
    }
}

// "The need holds, with one of these types."
Lit Encoder::typed(Need& need, spec::DepTypes types) {
    for (const auto& [known, lit] : need.typed) {
        if (known == types) return lit;
    }
    Lits matching;
    for (const Reason& reason : need.reasons) {
        if ((reason.types & types) != 0) matching.push_back(reason.holds);
    }
    Lit lit = need.holds;
    if (need.parent->stage != Slot::Stage::complete) {
        // A compiler that is only there through a language has no reason of its own yet.
        const bool likely = formula_.guess(need.holds) &&
                            (need.reasons.empty() ? types == spec::dep::build : !matching.empty());
        lit = formula_.fresh(likely);
        if (need.parent->priced && need.parent->built != need.parent->present)
            bind(need, types, lit);
    } else if (matching.size() != need.reasons.size()) {
        lit = formula_.any_of(std::move(matching));
    }
    need.typed.emplace_back(types, lit);
    return lit;
}

Lit Encoder::edge_to(Slot& parent, const Slot& child) {
    const Need* need = need_of(parent, *child.package);
    if (need == nullptr) return no;
    const auto option = std::ranges::find(need->options, &child, &Option::slot);
    return option == need->options.end() ? no : option->taken;
}

}  // namespace weft::solve

// Looks at a model for what it leans on or breaks, and writes that into the formula.
#include <algorithm>
#include <unordered_set>

#include "solve/encoder.hpp"
#include "solve/request.hpp"

namespace weft::solve {
namespace {

bool is_edge(const Need& need, const Assignment& model) {
    return !need.target->is_virtual && model[need.holds];
}

// The needs through which a condition of `slot` can see `package`. None if it needs none for that.
// It also sees a virtual that it provides, which is for the caller to ask of the model.
std::vector<const Need*> needs_that_show(Slot& slot, const Package& package) {
    std::vector<const Package*> packages{&package};
    for (const Provider& provider : package.providers) packages.push_back(provider.package);
    std::vector<const Need*> needs;
    for (const Package* each : packages) {
        const auto is_it = [&](const auto& mention) { return mention.first->package == each; };
        if (&package == slot.package || std::ranges::any_of(slot.mentioned, is_it)) return {};
        if (const Need* need = slot.need(*each)) needs.push_back(need);
    }
    return needs;
}

}  // namespace

bool Encoder::refine(const Assignment& model) {
    // Later checks assume that the graph is all there.
    bool changed = read_stubs(model) || follow_rumours(model) || break_cycles(model);
    if (!changed) {
        const std::size_t known = slots_.size();
        for (std::size_t i = 0; i < known; ++i) {
            if (Slot& slot = slots_[i]; model[slot.built]) {
                changed |= found_dependencies(slot, model);
                changed |= share_extendee(slot, model);
                changed |= provide_together(slot, model);
            }
        }
        changed |= separate_rivals(model);
        changed |= tie_targets(model);
    }
    work_off();
    return changed;
}

bool Encoder::read_stubs(const Assignment& model) {
    for (Slot& slot : slots_) {
        if (slot.stage == Slot::Stage::stub && model[slot.present]) {
            formula_.expect(slot.present);
            advance(slot, Slot::Stage::described);
        } else if (slot.stage == Slot::Stage::described && model[slot.built]) {
            formula_.expect(slot.built);
            advance(slot, Slot::Stage::complete);
        }
    }
    return !to_advance_.empty();
}

// Reads whoever could have asked for what the model takes on a rumour. Those are not in the graph
// yet, and can only get there on rumours of their own: so the search works its way back to a root,
// or finds that the way costs more than it gains.
bool Encoder::follow_rumours(const Assignment& model) {
    bool changed = false;
    const std::size_t known = supports_.size();
    for (std::size_t i = 0; i < known; ++i) {
        Support& support = supports_[i];
        if (!model[support.rumour] || !model[support.head]) continue;
        if (std::ranges::any_of(support.reasons, [&](Lit reason) { return model[reason]; }))
            continue;
        for (Slot* slot : unread_supporters(support)) advance(*slot, Slot::Stage::complete);
        close(support);
        changed = true;
    }
    return changed;
}

bool Encoder::break_cycles(const Assignment& model) {
    std::unordered_set<const Slot*> done;
    std::vector<std::pair<Slot*, Lit>> path;
    std::vector<Slot*> culprits;
    const auto visit = [&](const auto& self, Slot& slot) -> void {
        if (done.contains(&slot)) return;
        const auto start =
            std::ranges::find(path, &slot, [](const auto& step) { return step.first; });
        if (start != path.end()) {
            forbid_cycle({start, path.end()});
            for (const auto& step : std::span(start, path.end())) culprits.push_back(step.first);
            return;
        }
        for (const Need& need : slot.needs) {
            if (!is_edge(need, model)) continue;
            const Option& option = need.taken(model);
            path.emplace_back(&slot, option.taken);
            self(self, *option.slot);
            path.pop_back();
        }
        done.insert(&slot);
    };
    for (Slot& slot : slots_) {
        if (model[slot.present]) visit(visit, slot);
    }
    if (culprits.empty()) return false;
    if (purpose_ == Purpose::explain) forbid_islands(model);

    // A tangle has more cycles than can be forbidden one by one, but they share few nodes.
    constexpr int rounds_one_by_one = 3;
    if (++cyclic_models_ > rounds_one_by_one) {
        for (Slot* slot : culprits) ++slot->cycles;
        forbid_cycles_through(**std::ranges::max_element(culprits, {}, &Slot::cycles));
    }
    return true;
}

// Nodes that hold only each other in the graph are not in it. That is so whatever is switched off,
// and the rules against their cycle must not get the blame.
void Encoder::forbid_islands(const Assignment& model) {
    std::unordered_set<const Slot*> attached;
    const auto attach = [&](const auto& self, const Slot& slot) -> void {
        if (!attached.insert(&slot).second) return;
        for (const Need& need : slot.needs) {
            if (is_edge(need, model)) self(self, *need.taken(model).slot);
        }
    };
    for (const Slot& slot : slots_) {
        if (model[slot.root]) attach(attach, slot);
    }
    const auto is_adrift = [&](const Slot& slot) {
        return model[slot.present] && !attached.contains(&slot);
    };
    Lits ways_in;
    for (const Slot& slot : slots_) {
        if (!is_adrift(slot)) continue;
        ways_in.insert(ways_in.end(), {slot.root, slot.parents->rumour});
        for (const auto& [need, option] : slot.incoming) {
            if (!is_adrift(*need->parent)) ways_in.push_back(need->options[option].taken);
        }
    }
    for (const Slot& slot : slots_) {
        if (is_adrift(slot)) formula_.imply_any(slot.present, ways_in);
    }
}

void Encoder::forbid_cycle(const std::vector<std::pair<Slot*, Lit>>& steps) {
    std::string circle;
    for (const auto& step : steps) circle += step.first->package->name + " -> ";
    circle += steps.front().first->package->name;
    Lits together{because(Why::rule, nullptr, circle, [circle] {
        return Cause{.verb = "these would depend on each other in a cycle", .message = circle};
    })};
    for (const auto& step : steps) together.push_back(step.second);
    formula_.forbid(together);
}

// `depends_on("hdf5+mpi", when="^hdf5")` must not be the only reason for hdf5.
bool Encoder::found_dependencies(Slot& slot, const Assignment& model) {
    const auto has_condition = [](const Need& need) {
        return std::ranges::any_of(need.reasons, &Reason::when);
    };
    if (std::ranges::none_of(slot.needs, has_condition)) return false;

    std::vector<const Need*> unfounded;
    for (const Need& need : slot.needs) {
        if (model[need.holds]) unfounded.push_back(&need);
    }
    const auto is_unfounded = [&](const Need* need) {
        return std::ranges::count(unfounded, need) > 0;
    };
    // An edge of a condition that, in this model, only unfounded needs can meet: the other ways
    // that it could hold.
    const auto weak_edge = [&](const Reason& reason) -> std::optional<Lits> {
        for (const spec::Edge& edge : reason.when != nullptr ? std::span(reason.when->edges)
                                                             : std::span<const spec::Edge>()) {
            Package& package = site_.package(edge.spec.name);
            const auto needs = needs_that_show(slot, package);
            if (needs.empty()) continue;
            Lits others{virtuals_.contains(&package) ? provides(package, slot) : no};
            for (const Need* way : needs) {
                if (!is_unfounded(way)) others.push_back(way->holds);
            }
            if (std::ranges::none_of(others, [&](Lit way) { return model[way]; })) return others;
        }
        return std::nullopt;
    };
    const auto is_outside = [&](const Reason& reason) {
        return !is_unfounded(reason.via) && !weak_edge(reason);
    };
    const auto is_founded = [&](const Need* need) {
        return std::ranges::any_of(
            need->reasons, [&](const Reason& r) { return model[r.holds] && is_outside(r); });
    };
    for (std::size_t before = 0; std::exchange(before, unfounded.size()) != unfounded.size();) {
        std::vector<const Need*> rest;
        std::ranges::remove_copy_if(unfounded, std::back_inserter(rest), is_founded);
        unfounded = std::move(rest);
    }

    Lits outside;
    for (const Need* need : unfounded) {
        for (const Reason& reason : need->reasons) {
            if (is_outside(reason)) outside.push_back(reason.holds);
            if (const auto others = weak_edge(reason))
                outside.insert(outside.end(), others->begin(), others->end());
        }
    }
    for (const Need* need : unfounded) formula_.imply_any(need->holds, outside);
    return !unfounded.empty();
}

// Extensions that depend on each other must extend the same node.
bool Encoder::share_extendee(Slot& slot, const Assignment& model) {
    bool changed = false;
    for (const Need& extendee : slot.needs) {
        if (extendee.options.size() < 2 || !is_edge(extendee, model)) continue;
        const auto reason = std::ranges::find_if(
            extendee.reasons, [&](const Reason& r) { return r.extends && model[r.holds]; });
        if (reason == extendee.reasons.end()) continue;
        const Option& own = extendee.taken(model);
        for (const Need& need : slot.needs) {
            if (!is_edge(need, model)) continue;
            const Option& child = need.taken(model);
            const Need* theirs = child.slot->need(*extendee.target);
            if (theirs == nullptr || !model[theirs->holds] || theirs->taken(model).slot == own.slot)
                continue;
            for (const Option& option : extendee.options) {
                formula_.add({~reason->holds, ~child.taken, ~option.taken, ~theirs->holds,
                              edge_to(*child.slot, *option.slot)});
            }
            changed = true;
        }
    }
    return changed;
}

// Who takes one of `provides("blas", "lapack")` and needs the other takes that too.
bool Encoder::provide_together(Slot& slot, const Assignment& model) {
    bool changed = false;
    for (const Need& need : slot.needs) {
        if (!need.target->is_virtual || !model[need.holds] || need.options.empty()) continue;
        const Option& option = need.taken(model);
        const recipe::Recipe* recipe = option.slot->package->recipe;
        if (recipe == nullptr) continue;
        for (const recipe::ProvidesDef& directive : recipe->provides) {
            const auto name_of = [&](recipe::SpecId id) -> const std::string& {
                return recipe->specs[id].name;
            };
            if (std::ranges::count(directive.virtuals, need.target->name, name_of) == 0) continue;
            for (const recipe::SpecId id : directive.virtuals) {
                const Need* other = slot.need(site_.package(name_of(id)));
                if (other == nullptr || !model[other->holds]) continue;
                const Lit same = uses(slot, *other->target, *option.slot);
                if (model[same] ||
                    !together_.emplace(option.taken, other->holds, &directive).second)
                    continue;
                const Lit on =
                    because(Why::provision, &directive, [recipe, &directive, &need, other] {
                        return Cause{about(recipe->name),
                                     "provides " + need.target->name + " and " +
                                         other->target->name + " only together",
                                     {},
                                     origin_of(directive.place)};
                    });
                const Lit applies = holds(*option.slot, recipe->specs[directive.when], on);
                formula_.add({~applies, ~option.taken, ~other->holds, same});
                changed = true;
            }
        }
    }
    return changed;
}

bool Encoder::separate_rivals(const Assignment& model) {
    std::vector<Package*> contested;
    for (const Slot& slot : slots_) {
        if (slot.copy == 1 && model[slot.present]) contested.push_back(slot.package);
        for (const Need& need : slot.needs) {
            if (!need.target->is_virtual || need.target->copies == 1 || !model[need.holds])
                continue;
            const auto provides = [&](const Virtual::Offer& offer) {
                return model[offer.provides];
            };
            if (std::ranges::count_if(virtuals_.at(need.target).offers, provides) > 1) {
                contested.push_back(need.target);
            }
        }
    }
    const std::size_t before = rivalries_.size();
    for (Package* package : contested) {
        if (std::ranges::count(rivalries_, package, &Rivalry::package) == 0)
            start_rivalry(*package);
    }
    return rivalries_.size() > before;
}

// A node's target must be able to run that of whatever it links to or runs, and should equal it.
bool Encoder::tie_targets(const Assignment& model) {
    const std::vector<const spec::Target*>& targets = site_.targets();
    std::vector<Need*> mismatched, matched;
    bool spreads = false;
    for (Need* need : needs_) {
        if (!model[need->holds] || (need->types(model) & not_build) == 0) continue;
        const Option& option = need->taken(model);
        if (option.targets_tied || option.slot->package->recipe == nullptr) continue;
        const spec::Target& own = *targets[need->parent->target.chosen(model)];
        const spec::Target& theirs = *targets[option.slot->target.chosen(model)];
        const bool matters = &own != &theirs && (!need->target->is_runtime || !own.runs(theirs));
        spreads = spreads || (matters && model[option.slot->built]);
        (matters ? mismatched : matched).push_back(need);
    }
    // A target that one node to build is held to soon reaches the whole graph.
    if (spreads) mismatched.insert(mismatched.end(), matched.begin(), matched.end());

    for (Need* need : mismatched) {
        Option& option = *std::ranges::find(need->options, need->taken(model).slot, &Option::slot);
        option.targets_tied = true;
        const Ladder& parent = need->parent->target;
        const Ladder& child = option.slot->target;
        const Lit on = because(Why::rule, nullptr, "targets", [] {
            return Cause{.verb =
                             "no package can link to or run one that is built for a newer target"};
        });
        const Lit edge = formula_.both(formula_.both(on, option.taken), typed(*need, not_build));
        const Lit differ = formula_.fresh();
        for (std::size_t rank = 0; rank < targets.size(); ++rank) {
            const Lit is =
                formula_.all_of({edge, parent.at_least(rank), ~parent.at_least(rank + 1)});
            child.restrict(formula_, is,
                           [&](std::size_t other) { return targets[rank]->runs(*targets[other]); });
            formula_.add({~is, child.at_least(rank), differ});
            formula_.add({~is, ~child.at_least(rank + 1), differ});
        }
        if (!need->target->is_runtime) charge_node(*option.slot, Cost::target_mismatches, {differ});
    }
    return !mismatched.empty();
}

}  // namespace weft::solve

// Facts that travel along edges: what lies below a node, and which unification sets hold it.
//
// The roots with all that they link to or run are one set, in which each package appears once. A
// node's build tools, with all that those link to or run, go into one of a few further sets. Two
// copies of a package, or two providers of a virtual, must be in different sets.
#include <algorithm>

#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

constexpr std::size_t build_sets = 4;

}  // namespace

Reach& Encoder::new_reach(spec::DepTypes through, bool exact) {
    return reaches_.emplace_back(Reach{.through = through, .exact = exact});
}

Lit Encoder::reached(Reach& reach, Slot& slot) {
    const auto [mark, is_new] = reach.marks.try_emplace(&slot);
    if (!is_new) return mark->second;
    mark->second = formula_.fresh();
    if (reach.exact) {
        Support& support = new_support(mark->second, *slot.package);
        support.through = reach.through;
        reach.supports[&slot] = &support;
        formula_.imply(support.head, slot.present);
    }
    return mark->second;
}

// Where both `a` and `b` hold, the slot is reached.
void Encoder::mark(Reach& reach, Slot& slot, Lit a, Lit b) {
    const Lit head = reached(reach, slot);
    if (reach.exact) {
        add_reason(*reach.supports.at(&slot), formula_.both(a, b));
    } else {
        formula_.add({~a, ~b, head});
    }
}

void Encoder::extend(Reach& reach) {
    for (; reach.needs_seen < needs_.size(); ++reach.needs_seen) {
        Need& need = *needs_[reach.needs_seen];
        if (reach.on_edge) reach.on_edge(need);
        if (reach.skips_compilers && need.target->is_compiler) continue;
        const Lit carries =
            reach.through == spec::dep::all ? need.holds : typed(need, reach.through);
        if (formula_.settled(carries) == no) continue;
        for (const Option& option : need.options) {
            const Lit edge =
                carries == need.holds ? option.taken : formula_.both(carries, option.taken);
            mark(reach, *option.slot, reached(reach, *need.parent), edge);
        }
    }
}

// Costs a clause for every edge, so it is kept for the few nodes that cycles keep passing through.
void Encoder::forbid_cycles_through(Slot& pivot) {
    pivot.is_pivot = true;
    Reach& below_it = new_reach(spec::dep::all, false);
    const Lit on = because(Why::rule, pivot.package, "cycles", [&pivot] {
        return Cause{about(pivot.package->name), "cannot depend on itself, however indirectly"};
    });
    formula_.imply(on, ~reached(below_it, pivot));
    below_it.on_edge = [this, &below_it, &pivot](Need& need) {
        if (need.parent != &pivot) return;
        for (const Option& option : need.options) mark(below_it, *option.slot, option.taken);
    };
}

Lit Encoder::in_root_set(Slot& slot) {
    if (root_set_ == nullptr) {
        root_set_ = &new_reach(not_build, true);
        for (const spec::Spec& root : site_.roots()) {
            for (const auto& [place, is_it] : places_of(root)) mark(*root_set_, *place, is_it);
        }
    }
    return reached(*root_set_, slot);
}

Lit Encoder::is_linked(Virtual& virt) {
    if (site_.is_root(virt.package->name)) return yes;
    if (virt.linked == nullptr) {
        virt.linked = &new_support(formula_.fresh(), *virt.package);
        virt.linked->through = not_build;
        linked_.push_back(&virt);
    }
    return virt.linked->head;
}

void Encoder::extend(Virtual& virt) {
    for (; virt.needs_linked < virt.needs.size(); ++virt.needs_linked) {
        Need& need = *virt.needs[virt.needs_linked];
        add_reason(*virt.linked, formula_.both(in_root_set(*need.parent), typed(need, not_build)));
    }
}

// "The package called `name` links to or runs this slot, however indirectly."
Lit Encoder::below(std::string_view name, Slot& slot) {
    Reach*& reach = below_[name];
    if (reach == nullptr) {
        reach = &new_reach(spec::dep::link | spec::dep::run, true);
        reach->skips_compilers = true;
        for (const auto& [place, is_it] : places_of({.name = std::string(name)})) {
            mark(*reach, *place, is_it, place->present);
        }
    }
    return slot.package->name == name ? no : reached(*reach, slot);
}

Lit Encoder::rivals_exclude(const Package& package) {
    return because(Why::rule, &package, "rivals", [&package] {
        return Cause{.verb = package.is_virtual
                                 ? "what is linked or run together can have only one provider of"
                                 : "what is linked or run together can have only one",
                     .objects = {about(package.name)}};
    });
}

void Encoder::start_rivalry(Package& package) {
    Rivalry& rivalry = rivalries_.emplace_back();
    rivalry.package = &package;
    rivalry.rivals.resize(package.is_virtual ? virtual_of(package).offers.size() : package.copies);
    const Lit on = rivals_exclude(package);
    for (std::size_t set = 0; set <= build_sets; ++set) {
        Lits members;
        for (Rivalry::Rival& rival : rivalry.rivals) {
            members.push_back(rival.in_set.emplace_back(formula_.fresh()));
        }
        formula_.at_most_one(members, on);
    }
    if (package.is_virtual) return;
    for (Slot* slot : slots_of(package)) {
        formula_.imply(slot->present, sees(rivalry, slot->copy, *slot));
        if (slot->copy > 0 && !is_kept_first(package))
            formula_.add({~on, ~rivalry.rivals[slot->copy].in_set.front()});
    }
}

Lit Encoder::sees(Rivalry& rivalry, std::size_t rival, Slot& slot) {
    Rivalry::Rival& own = rivalry.rivals[rival];
    Rivalry::Sighting*& sighting = own.by_slot[&slot];
    if (sighting == nullptr) {
        sighting = &own.sightings.emplace_back(Rivalry::Sighting{&slot, formula_.fresh()});
        formula_.add({~sighting->sees, ~slot.root, own.in_set.front()});
    }
    return sighting->sees;
}

void Encoder::put_in_build_set(Rivalry& rivalry, std::size_t rival, Slot& parent, Lit condition) {
    if (condition == no) return;
    if (parent.build_set.rungs().empty()) {
        parent.build_set = Ladder(formula_, build_sets);
        charge(Cost::build_sets, {yes, 1, parent.build_set.rungs()});
    }
    for (std::size_t set = 0; set < build_sets; ++set) {
        formula_.add({~condition, ~parent.build_set.at_least(set),
                      parent.build_set.at_least(set + 1), rivalry.rivals[rival].in_set[set + 1]});
    }
}

// Works upwards from the rivals, since most of a graph does not link to any build tool.
void Encoder::extend(Rivalry& rivalry) {
    const auto climb = [&](std::size_t rival, Need& need, Lit taken) {
        put_in_build_set(rivalry, rival, *need.parent,
                         formula_.both(taken, typed(need, spec::dep::build)));
        if (const Lit linked = typed(need, not_build); linked != no) {
            formula_.add({~taken, ~linked, sees(rivalry, rival, *need.parent)});
        }
    };
    if (rivalry.package->is_virtual) {
        const Virtual& virt = virtuals_.at(rivalry.package);
        for (; rivalry.needs_seen < virt.needs.size(); ++rivalry.needs_seen) {
            Need& need = *virt.needs[rivalry.needs_seen];
            for (const Option& option : need.options) {
                const auto offer =
                    std::ranges::find(virt.offers, option.slot, &Virtual::Offer::slot);
                climb(offer - virt.offers.begin(), need, option.taken);
            }
        }
    }
    for (std::size_t rival = 0; rival < rivalry.rivals.size(); ++rival) {
        std::deque<Rivalry::Sighting>& sightings = rivalry.rivals[rival].sightings;
        // NOLINTNEXTLINE(modernize-loop-convert): climbing appends to it
        for (std::size_t i = 0; i < sightings.size(); ++i) {
            Rivalry::Sighting& sighting = sightings[i];
            const auto& incoming = sighting.slot->incoming;
            for (; sighting.incoming_seen < incoming.size(); ++sighting.incoming_seen) {
                const auto [need, option] = incoming[sighting.incoming_seen];
                climb(rival, *need, formula_.both(need->options[option].taken, sighting.sees));
            }
        }
    }
}

}  // namespace weft::solve

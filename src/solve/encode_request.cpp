// What the user asked for.
#include <fmt/core.h>

#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

constexpr Author user{Author::Kind::request};

}  // namespace

// The slots that a root could be in, each with the literal that it is.
std::vector<std::pair<Slot*, Lit>> Encoder::places_of(Specs root) {
    Package& package = site_.package(root.name);
    if (!package.is_virtual) return {{slots_of(package).front(), yes}};
    std::vector<std::pair<Slot*, Lit>> places;
    for (const Virtual::Offer& offer : virtual_of(package).offers) {
        if (offer.slot->copy == 0) places.emplace_back(offer.slot, offer.provides);
    }
    return places;
}

void Encoder::request(std::size_t root) {
    const spec::Spec& whole = site_.roots()[root];
    spec::Spec own = whole;
    if (Package& package = site_.package(whole.name); package.is_virtual) {
        Virtual& virt = virtual_of(package);
        add_reason(*virt.users, yes);
        const spec::Spec range{.name = own.name, .versions = std::exchange(own.versions, {})};
        formula_.imply(asked_for(Why::request, {root}, range), in_range(virt, range.versions));
        for (const Virtual::Offer& offer : virt.offers) {
            if (offer.users != nullptr) offer.users->rumour = no;  // it needs no user
        }
    }
    Lits somewhere;
    for (const auto& [slot, is_it] : places_of(whole)) {
        somewhere.push_back(is_it);
        add_reason(*slot->parents, is_it);
        if (formula_.guess(is_it)) advance(*slot, Slot::Stage::described);
        request_node(*slot, {root}, own, is_it);
        for (std::size_t edge = 0; edge < whole.edges.size(); ++edge) {
            if (!whole.edges[edge].direct) request_below(*slot, {root, edge}, is_it);
        }
    }
    formula_.add(somewhere);
}

Lit Encoder::asked_for(Cause::Kind kind, const Cause::Place& place, Specs part) {
    if (purpose_ == Purpose::solve) return yes;
    const spec::Spec& root = site_.roots()[place.root];
    spec::Spec typed = part;
    if (place.edge) {
        typed = {.edges = {root.edges[*place.edge]}};
        typed.edges.front().spec = part;
    }
    const auto& origins = site_.problem().origins;
    const Origin origin =
        place.root < origins.size() ? origins[place.root] : Origin{"command line"};
    return because(kind, &root, typed.str(), [typed, place, origin] {
        return Cause{.verb = "you asked for", .objects = {typed}, .origin = origin, .place = place};
    });
}

void Encoder::request_node(Slot& slot, const Cause::Place& place, Specs node, Lit condition) {
    for (spec::Spec& part : parts_of(node)) {
        const Lit on = asked_for(Why::request, place, part);
        impose(slot, site_.keep(std::move(part)), formula_.both(on, condition), user);
    }
}

// `^name` must be a direct dependency of the root, or one that some root links to or runs.
void Encoder::request_below(Slot& root, const Cause::Place& place, Lit condition) {
    const spec::Edge& edge = site_.roots()[place.root].edges[place.edge.value_or(0)];
    Package& package = site_.package(edge.spec.name);
    const Lit named = asked_for(Why::mention, place, {.name = package.name});
    if (edge.when) {
        const Lit applies = formula_.fresh();
        when_described(root, [this, &root, &edge, applies] {
            const Lit actual = test_edge_condition(root, edge);
            formula_.imply(actual, applies);
            formula_.imply(applies, actual);
        });
        condition = formula_.both(condition, applies);
    }
    const Lit wanted = formula_.both(condition, named);

    for (const std::string& name : package.is_virtual ? std::vector{package.name} : edge.virtuals) {
        if (edge.when) break;
        const Lit on = because(Why::rule, &site_.package(name), "linked", [name] {
            return Cause{about(name), "is named after ^, so it must be linked to or run"};
        });
        formula_.add({~on, ~wanted, is_linked(virtual_of(site_.package(name)))});
    }

    spec::Spec own = edge.spec;
    std::vector<std::pair<Slot*, Lit>> places;
    if (package.is_virtual) {
        Virtual& virt = virtual_of(package);
        const spec::Spec range{.name = own.name, .versions = std::exchange(own.versions, {})};
        formula_.add({~condition, ~asked_for(Why::request, place, range), ~virt.present,
                      in_range(virt, range.versions)});
        for (const Virtual::Offer& offer : virt.offers)
            places.emplace_back(offer.slot, offer.provides);
    } else {
        for (Slot* slot : slots_of(package)) places.emplace_back(slot, slot->present);
        // Left to be found out, this would send the search on a tour for a way to a second copy.
        Lits linked;
        for (Slot* slot : slots_of(package)) linked.push_back(in_root_set(*slot));
        if (linked.size() > 1) formula_.at_most_one(linked, rivals_exclude(package));
    }

    Lits picks;
    for (const auto& [slot, eligible] : places) {
        const bool likely = picks.empty() && formula_.guess(wanted);
        const Lit pick = places.size() == 1 ? wanted : formula_.fresh(likely);
        picks.push_back(pick);
        formula_.imply(pick, wanted);
        formula_.imply(pick, eligible);
        for (const std::string& name : edge.virtuals) {
            formula_.imply(pick, provides(site_.package(name), *slot));
        }
        if (!edge.when) root.mentioned.emplace_back(slot, pick);
        // Where there can be but one, "if it is there, it is so" explains with a chain from the
        // root.
        const bool is_the_one = purpose_ == Purpose::explain && package.copies == 1 &&
                                edge.virtuals.empty() && slot->package->copies == 1;
        request_node(*slot, place, own, is_the_one ? formula_.both(condition, eligible) : pick);
        if (likely) {
            formula_.expect(slot->present);
            when_described(root, [this, slot = slot] { advance(*slot, Slot::Stage::described); });
        }
        request_way_in(root, *slot, edge, pick);
    }
    formula_.imply_any(wanted, picks);
    formula_.at_most_one(picks);
}

void Encoder::request_way_in(Slot& root, Slot& slot, const spec::Edge& edge, Lit pick) {
    // That this holds is known only because the whole problem has no solution.
    const Lit only_direct =
        purpose_ == Purpose::solve ? no : because(Why::no_other_way, &edge, [&root, &slot, &edge] {
            if (root.need(*slot.package) == nullptr) {
                return Cause{edge.spec, fmt::format("is no dependency of {}, and nothing that it "
                                                    "links to or runs can bring it in",
                                                    root.package->name)};
            }
            return Cause{edge.spec, fmt::format("cannot come in through any dependency of {}",
                                                root.package->name)};
        });
    const Lit shared = in_root_set(slot);
    when_described(root, [this, &root, &slot, pick, shared, only_direct] {
        const Lit direct = edge_to(root, slot);
        formula_.add({~pick, direct, shared});
        formula_.add({~pick, direct, ~only_direct});
    });
    if (site_.roots().size() > 1) {
        Reach& own_graph = new_reach(spec::dep::all, true);
        mark(own_graph, root, root.present);
        formula_.imply(pick, reached(own_graph, slot));
    }
}

}  // namespace weft::solve

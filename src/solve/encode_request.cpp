// What the user asked for.
#include <fmt/core.h>

#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

constexpr Author user{Author::Kind::request};

auto asked(std::string text) {
    return [text = std::move(text)] { return Cause{"you asked for " + text, {"command line"}}; };
}

// A node's own attributes, one a spec, so that an explanation can name only those that matter.
std::vector<spec::Spec> parts_of(const spec::Spec& node) {
    std::vector<spec::Spec> parts;
    if (!node.versions.is_any()) parts.push_back({.versions = node.versions});
    for (const spec::Variant& variant : node.variants) parts.push_back({.variants = {variant}});
    spec::Spec rest{.repo = node.repo, .hash = node.hash, .flags = node.flags, .arch = node.arch};
    if (!rest.empty()) parts.push_back(std::move(rest));
    for (const spec::Edge& edge : node.edges) {
        if (edge.direct) parts.push_back({.edges = {edge}});
    }
    for (spec::Spec& part : parts) part.name = node.name;
    return parts;
}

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

void Encoder::request(Specs root) {
    spec::Spec own = root;
    if (Package& package = site_.package(root.name); package.is_virtual) {
        Virtual& virt = virtual_of(package);
        add_reason(*virt.users, yes);
        formula_.imply(because(asked(root.str())), in_range(virt, std::exchange(own.versions, {})));
        for (const Virtual::Offer& offer : virt.offers) {
            if (offer.users != nullptr) offer.users->rumour = no;  // it needs no user
        }
    }
    Lits somewhere;
    for (const auto& [slot, is_it] : places_of(root)) {
        somewhere.push_back(is_it);
        add_reason(*slot->parents, is_it);
        if (formula_.guess(is_it)) advance(*slot, Slot::Stage::described);
        request_node(*slot, own, is_it, yes);
        for (const spec::Edge& edge : root.edges) {
            if (!edge.direct) request_below(*slot, edge, is_it);
        }
    }
    formula_.add(somewhere);
}

// To ask for any part of a node is to ask for the node, whose switch is `named`.
void Encoder::request_node(Slot& slot, Specs node, Lit condition, Lit named) {
    for (spec::Spec& part : parts_of(node)) {
        const Lit on = because(asked(part.str()));
        formula_.imply(on, named);
        impose(slot, site_.keep(std::move(part)), formula_.both(on, condition), user);
    }
}

// `^name` must be a direct dependency of the root, or one that some root links to or runs.
void Encoder::request_below(Slot& root, const spec::Edge& edge, Lit condition) {
    Package& package = site_.package(edge.spec.name);
    const Lit named = because([&root, &edge] {
        return Cause{
            fmt::format("you asked for ^{}, which {} must then link to, run, or depend on directly",
                        edge.spec.name, root.package->name),
            {"command line"}};
    });
    Lit wanted = formula_.both(condition, named);
    if (edge.when) {
        const Lit applies = formula_.fresh();
        when_described(root, [this, &root, &edge, applies] {
            const Lit actual = test_edge_condition(root, edge);
            formula_.imply(actual, applies);
            formula_.imply(applies, actual);
        });
        wanted = formula_.both(wanted, applies);
    }

    if (purpose_ == Purpose::explain && !site_.is_reachable(package, spec::dep::all)) {
        const Lit on = because([&package] {
            return Cause{fmt::format("nothing that was asked for can depend on {}", package.name),
                         {}};
        });
        formula_.imply(on, ~wanted);
    }
    for (const std::string& name : package.is_virtual ? std::vector{package.name} : edge.virtuals) {
        if (edge.when) break;
        const Lit on = because([name] {
            return Cause{
                fmt::format("a virtual named after ^ must be linked to or run, as {} is not", name),
                {}};
        });
        formula_.add({~on, ~wanted, is_linked(virtual_of(site_.package(name)))});
    }

    spec::Spec own = edge.spec;
    std::vector<std::pair<Slot*, Lit>> places;
    if (package.is_virtual) {
        Virtual& virt = virtual_of(package);
        formula_.imply(wanted, in_range(virt, std::exchange(own.versions, {})));
        for (const Virtual::Offer& offer : virt.offers)
            places.emplace_back(offer.slot, offer.provides);
    } else {
        for (Slot* slot : slots_of(package)) places.emplace_back(slot, slot->present);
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
        request_node(*slot, own, pick, named);
        if (likely) {
            formula_.expect(slot->present);
            when_described(root, [this, slot = slot] { advance(*slot, Slot::Stage::described); });
        }

        const Lit shared = in_root_set(*slot);
        when_described(root, [this, &root, slot = slot, pick, shared] {
            formula_.add({~pick, edge_to(root, *slot), shared});
        });
        if (site_.roots().size() > 1) {
            Reach& own_graph = new_reach(spec::dep::all, true);
            mark(own_graph, root, root.present);
            formula_.imply(pick, reached(own_graph, *slot));
        }
    }
    formula_.imply_any(wanted, picks);
    formula_.at_most_one(picks);
}

}  // namespace weft::solve

// A spec as a condition ("when"): a literal that holds exactly when it does. Here, as in a
// constraint, its edges reach no further than the node's direct dependencies: see `neighbours`.
#include <algorithm>

#include "solve/encoder.hpp"
#include "solve/request.hpp"
#include "solve/spec_parts.hpp"

namespace weft::solve {

void Encoder::test_attributes(Slot& slot, Specs spec, Lits& conjuncts) {
    const Package& package = *slot.package;
    if (package.recipe == nullptr) return;
    const spec::Arch& arch = spec.arch;
    if (!arch.platform.empty() && arch.platform != site_.problem().host.platform) {
        conjuncts.push_back(no);
        return;
    }
    if (!spec.versions.is_any()) {
        slot.version.test(formula_, conjuncts, [&](std::size_t rank) {
            return spec.versions.contains(package.versions[rank].version);
        });
    }
    for (const spec::Variant& variant : spec.variants) {
        if (!is_automatic_variant(variant.name)) test_variant(slot, variant, conjuncts);
    }
    if (!arch.os.empty()) {
        slot.os.test(formula_, conjuncts,
                     [&](std::size_t rank) { return slot.oses[rank] == arch.os; });
    }
    if (!arch.target.empty()) {
        slot.target.test(formula_, conjuncts, [&](std::size_t rank) {
            return spec::target_in(site_.targets()[rank]->name, arch.target);
        });
    }
    if (!spec.hash.empty()) {
        conjuncts.push_back(reused_where(
            slot, [&](const spec::Node& node) { return node.hash.starts_with(spec.hash); }));
    }
    if (!spec.repo.empty()) {
        conjuncts.push_back(formula_.either(
            spec.repo == package.recipe->repo ? slot.built : no,
            reused_where(slot, [&](const spec::Node& node) { return node.repo == spec.repo; })));
    }
}

Lit Encoder::has_extras(Slot& slot, Specs spec) {
    const spec::Spec extras = extras_of(spec);
    if (extras.empty()) return yes;
    Lits ways{
        reused_where(slot, [&](const spec::Node& node) { return node.has_attributes(extras); })};
    for (const Extras& given : slot.extras) {
        if (extras_of(*given.spec).satisfies(extras)) ways.push_back(given.condition);
    }
    return formula_.any_of(std::move(ways));
}

// Says nothing of whether the node is present.
Lit Encoder::has_attributes(Slot& slot, Specs spec) {
    if (!has_attributes_to_test(spec)) return yes;
    if (const auto known = slot.tested.find(&spec); known != slot.tested.end())
        return known->second;
    const auto define = [this, &slot, &spec] {
        Lits conjuncts{has_extras(slot, spec)};
        test_attributes(slot, spec, conjuncts);
        return formula_.all_of(std::move(conjuncts));
    };
    if (slot.stage != Slot::Stage::stub) return slot.tested[&spec] = define();

    const Lit promise = formula_.fresh();
    slot.deferred.emplace_back([this, define, promise] {
        const Lit actual = define();
        formula_.imply(promise, actual);
        formula_.imply(actual, promise);
    });
    return slot.tested[&spec] = promise;
}

// Appends literals that all hold exactly when `when` does. False if it never can.
bool Encoder::test(Slot& slot, Specs when, Lits& conjuncts) {
    if (!when.name.empty() && when.name != slot.package->name) return false;
    const auto is_possible = [&] { return std::ranges::count(conjuncts, no) == 0; };
    test_attributes(slot, when, conjuncts);
    conjuncts.push_back(has_extras(slot, when));
    for (const spec::Edge& edge : when.edges) {
        if (!edge.when && is_possible()) conjuncts.push_back(test_neighbour(slot, edge));
    }
    return is_possible();
}

Lit Encoder::holds(Slot& slot, Specs when, Lit also) {
    if (when.empty()) return also;
    auto known = slot.tested.find(&when);
    if (known == slot.tested.end() || !when.name.empty()) {
        Lits conjuncts;
        const Lit lit = test(slot, when, conjuncts) ? formula_.all_of(std::move(conjuncts)) : no;
        if (!when.name.empty()) return formula_.both(lit, also);
        known = slot.tested.emplace(&when, lit).first;
    }
    return formula_.both(known->second, also);
}

// The nodes of `package` that a condition on `slot` can see, each with the literal that it does:
// a direct dependency, the node itself, or what the user named after `^` if this is a root.
std::vector<std::pair<Slot*, Lit>> Encoder::neighbours(Slot& slot, Package& package) {
    if (&package == slot.package && !package.is_compiler) return {{&slot, yes}};
    std::vector<std::pair<Slot*, Lit>> found;
    if (const Need* need = need_of(slot, package)) {
        for (const Option& option : need->options) found.emplace_back(option.slot, option.taken);
    }
    for (const auto& [other, picked] : slot.mentioned) {
        if (other->package == &package) found.emplace_back(other, picked);
    }
    return found;
}

Lit Encoder::test_neighbour(Slot& slot, const spec::Edge& edge) {
    Package& package = site_.package(edge.spec.name);
    Lits ways;
    if (package.is_virtual) {
        if (const Need* need = need_of(slot, package)) ways.push_back(need->holds);
        for (const Provider& provider : site_.load(package).providers) {
            for (const auto& [other, near] : neighbours(slot, *provider.package)) {
                ways.push_back(formula_.both(near, provides(package, *other)));
            }
        }
        const Lit some = formula_.any_of(std::move(ways));
        return some == no ? no
                          : formula_.both(some, in_range(virtual_of(package), edge.spec.versions));
    }

    for (const auto& [other, near] : neighbours(slot, package)) {
        Lits conjuncts{near, has_attributes(*other, edge.spec)};
        for (const std::string& name : edge.virtuals) {
            Package& virt = site_.package(name);
            conjuncts.push_back(edge.direct ? uses(slot, virt, *other) : provides(virt, *other));
        }
        Need* need = edge.direct ? slot.need(package) : nullptr;
        for (const spec::DepTypes type : {spec::dep::build, spec::dep::link, spec::dep::run}) {
            if (need != nullptr && (edge.types & type) != 0)
                conjuncts.push_back(typed(*need, type));
        }
        ways.push_back(formula_.all_of(std::move(conjuncts)));
    }
    Lit result = formula_.any_of(std::move(ways));
    for (const spec::Edge& nested : edge.spec.edges) {
        if (result != no) result = formula_.both(result, test_neighbour(slot, nested));
    }
    return result;
}

// `%name`, as the user or a requirement means it: this very node depends on it, or was built so.
Lit Encoder::test_direct(Slot& slot, const spec::Edge& edge) {
    Package& package = site_.package(edge.spec.name);
    Lits ways{reused_where(slot, [&](const spec::Node& node) {
        return was_built_with(node, edge, package.is_virtual);
    })};
    const Need* need = need_of(slot, package);
    if (need != nullptr && package.is_virtual) {
        ways.push_back(
            formula_.both(need->holds, in_range(virtual_of(package), edge.spec.versions)));
    } else if (need != nullptr) {
        for (const Option& option : need->options) {
            Lits conjuncts{option.taken, has_attributes(*option.slot, edge.spec)};
            for (const std::string& name : edge.virtuals) {
                conjuncts.push_back(uses(slot, site_.package(name), *option.slot));
            }
            ways.push_back(formula_.all_of(std::move(conjuncts)));
        }
    }
    return formula_.any_of(std::move(ways));
}

// The `when=` of an edge, in which `%c` means that this node uses C.
Lit Encoder::test_edge_condition(Slot& slot, const spec::Edge& edge) {
    if (!edge.when) return yes;
    Lits conjuncts;
    test_attributes(slot, *edge.when, conjuncts);
    for (const spec::Edge& inner : edge.when->edges) {
        conjuncts.push_back(inner.direct ? test_direct(slot, inner) : test_neighbour(slot, inner));
    }
    return formula_.all_of(std::move(conjuncts));
}

// Whether a requirement's alternative is met. A node to build can be given flags for the asking.
Lit Encoder::test_requirement(Slot& slot, Specs alternative) {
    Lits conjuncts;
    test_attributes(slot, alternative, conjuncts);
    if (const Lit given = has_extras(slot, alternative); given != yes) {
        conjuncts.push_back(
            formula_.either(given, formula_.both(slot.built, formula_.fresh(true))));
    }
    for (const spec::Edge& edge : alternative.edges) {
        const Lit met = edge.direct ? test_direct(slot, edge) : test_neighbour(slot, edge);
        conjuncts.push_back(formula_.either(~test_edge_condition(slot, edge), met));
    }
    return formula_.all_of(std::move(conjuncts));
}

}  // namespace weft::solve

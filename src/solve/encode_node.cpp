// The two stages of reading a package. Describing a slot gives it attributes, which is all that a
// reused node needs. Completing it adds what only a build has: dependencies and conflicts.
#include <fmt/format.h>

#include <algorithm>

#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

Cause nothing_to_build(const Package& package) {
    Cause cause{about(package.name), package.declared.empty()
                                         ? "has no version to build"
                                         : "has only deprecated versions to build"};
    cause.origin = {std::string(package.recipe->file)};
    if (package.recipe->embedded && package.declared.empty()) {
        cause.verb =
            package.candidates->empty() ? "is not on this host" : "is only taken from this host";
        std::string_view way = "name it under `externals`";
        if (package.is_compiler) {
            way = "`weft compiler find` adds compilers";
        } else if (std::ranges::count(package.recipe->tags, "host-library") > 0) {
            way =
                "load its module, put its prefix on CMAKE_PREFIX_PATH or name it under `externals`";
        }
        cause.message = fmt::format(
            "{}; from source it builds with upstream's recipes (`weft repo add spack-packages`)",
            way);
    }
    return cause;
}

Cause without_recipe(const Package& package, const recipe::Catalog& catalog) {
    Cause cause{
        .subject = about(package.name), .verb = "cannot be used", .message = package.trouble};
    try {
        if (catalog.find(package.name) != nullptr) return cause;
    } catch (const Error&) {
        return cause;  // it is broken, and so not misspelt
    }
    const Error unknown = catalog.unknown(package.name);
    if (!unknown.hint().empty()) cause.message += "; " + unknown.hint();
    return cause;
}

}  // namespace

void Encoder::describe(Slot& slot) {
    Package& package = site_.load(*slot.package);
    if (slot.copy > 0) {
        Slot& previous = *slots_of(package)[slot.copy - 1];
        if (previous.stage == Slot::Stage::stub) describe(previous);
    }
    if (package.recipe == nullptr) {
        slot.stage = Slot::Stage::complete;
        const Lit on = because(Why::rule, &package, "recipe", [this, &package] {
            return without_recipe(package, site_.catalog());
        });
        formula_.imply(on, ~slot.present);
        slot.oses = site_.oses();
        for (const auto& action : std::exchange(slot.deferred, {})) action();
        return;
    }

    slot.stage = Slot::Stage::described;
    slot.oses = site_.oses();
    for (const spec::NodePtr& node : site_.candidates(package)) {
        if (std::ranges::count(slot.oses, node->arch.os) == 0)
            slot.oses.emplace_back(node->arch.os);
    }
    slot.version = Ladder(formula_, package.versions.size());
    slot.target = Ladder(formula_, site_.targets().size());
    slot.os = Ladder(formula_, slot.oses.size());
    declare_variants(slot);
    list_possible_needs(slot);
    offer_candidates(slot);
    restrict_building(slot);
    price_release(slot);

    for (const auto& action : std::exchange(slot.deferred, {})) action();
    for (const auto& [variant, reach] : std::vector(propagations_)) {
        inherit_variant(slot, *variant, *reach);
    }
    declare_rules(slot);
    define_variants(slot);
    copy_attributes(slot);
    price_variants(slot);
    price_node(slot);
    if (slot.built != slot.present) close_needs(slot);
    if (slot.copy == 1 && package.is_compiler) bound_compiler_versions(package);
}

void Encoder::complete(Slot& slot) {
    declare_dependencies(slot);
    apply_runtime_rules(slot);
    declare_conflicts(slot);
    price_resources_and_patches(slot);
    constrain_compilers(slot);
    require_values(slot);
    slot.stage = Slot::Stage::complete;
    close_needs(slot);
}

void Encoder::restrict_building(Slot& slot) {
    const Package& package = *slot.package;
    const Lit is_built = built(slot);
    formula_.imply(is_built, anything_built_);
    if (const auto& ban = package.not_buildable) {
        const Lit on = because(Why::not_buildable, nullptr, ban->name, [&ban] {
            return Cause{.subject = about(ban->name),
                         .verb = "may not be built",
                         .origin = ban->origin,
                         .configured = true};
        });
        formula_.imply(on, ~is_built);
    }

    const auto is_buildable = [&](std::size_t rank) { return package.versions[rank].buildable; };
    if (std::ranges::none_of(package.versions, &VersionOption::buildable)) {
        const Why why = package.declared.empty() ? Why::must_exist : Why::deprecated;
        formula_.imply(because(why, &package, [&package] { return nothing_to_build(package); }),
                       ~is_built);
    } else {
        const Lit on = because(Why::must_exist, &package, [&package] {
            return Cause{about(package.name),
                         "can be built only at the current versions of its recipe"};
        });
        slot.version.restrict(formula_, formula_.both(on, is_built), is_buildable);
    }
    slot.os.restrict(formula_, is_built,
                     [&](std::size_t rank) { return rank < site_.oses().size(); });
}

void Encoder::price_node(Slot& slot) {
    const Package& package = *slot.package;
    charge_node(slot, Cost::os, {yes, 1, slot.os.rungs()});
    if (package.is_runtime) {
        charge_node(slot, Cost::root_version, {slot.root, 1, slot.version.rungs()});
        charge(Cost::runtime_version, {yes, 1, slot.version.rungs()});
        charge(Cost::runtime_targets, {yes, 1, slot.target.rungs()});
        return;
    }
    charge(Cost::builds, {slot.built});
    charge_node(slot, Cost::targets, {yes, 1, slot.target.rungs()});
    charge_node(slot, Cost::root_version, Cost::version, {yes, 1, slot.version.rungs()});

    if (std::ranges::any_of(package.versions, &VersionOption::deprecated)) {
        Lits conjuncts{slot.present, ~reused_where(slot, [](const spec::Node& node) {
                           return node.external.has_value();
                       })};
        slot.version.test(formula_, conjuncts,
                          [&](std::size_t rank) { return package.versions[rank].deprecated(); });
        const Lit deprecated = formula_.all_of(std::move(conjuncts));
        const auto behind_all = static_cast<long>(package.versions.size());
        charge_node(slot, Cost::deprecated, {deprecated});
        charge_node(slot, Cost::root_version, Cost::version, {deprecated, behind_all});
    }

    // Of two copies, the first should be the newer.
    if (slot.copy == 0) return;
    const Slot& previous = *slots_of(*slot.package)[slot.copy - 1];
    Lits out_of_order;
    for (std::size_t rank = 1; rank < package.versions.size(); ++rank) {
        out_of_order.push_back(
            formula_.both(previous.version.at_least(rank), ~slot.version.at_least(rank)));
    }
    charge(Cost::edge_versions, {formula_.both(slot.present, formula_.any_of(out_of_order))});
}

// A second copy is free where it only serves to build the first, as a compiler may.
void Encoder::price_copy(Slot& slot) {
    if (slot.copy == 0) return;
    const Package& package = *slot.package;
    Lit counts = slot.present;
    if (package.is_compiler ||
        std::ranges::count(site_.catalog().dependency_names(package.name), package.name) > 0) {
        Slot& first = *slots_of(*slot.package).front();
        const Lit bootstraps = formula_.fresh();
        formula_.imply(bootstraps, built(first));
        when_described(first, [this, &first, &slot, bootstraps] {
            Need* need = need_of(first, *first.package);
            formula_.imply(bootstraps, edge_to(first, slot));
            if (need != nullptr) {
                formula_.imply(bootstraps, ~typed(*need, not_build));
            }
        });
        counts = formula_.both(counts, ~bootstraps);
    }
    charge(Cost::duplicates, {counts, static_cast<long>(slot.copy)});
}

}  // namespace weft::solve

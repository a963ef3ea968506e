// The second solve's rules for sources. See at_hand.hpp.
#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

bool must_be_fetched(const Site& site, const Package& package) {
    return site.baseline() != nullptr && has_sources(package) &&
           !site.baseline()->develops(package.name);
}

}  // namespace

// That the version's own source is at hand.
Lit Encoder::release_at_hand(Slot& slot) {
    const Package& package = *slot.package;
    Lits conjuncts;
    slot.version.test(formula_, conjuncts, [&](std::size_t rank) {
        return is_at_hand(site_.problem(), package, package.versions[rank]);
    });
    return formula_.all_of(std::move(conjuncts));
}

void Encoder::price_release(Slot& slot) {
    const Package& package = *slot.package;
    if (!must_be_fetched(site_, package)) return;
    slot.version.restrict(formula_, slot.built, [&](std::size_t rank) {
        const VersionOption& option = package.versions[rank];
        return is_at_hand(site_.problem(), package, option) ||
               site_.baseline()->lacks(package.name, option.version);
    });
    if (site_.baseline()->lacks(package.name))
        charge(Cost::not_at_hand, {formula_.both(slot.built, ~release_at_hand(slot))});
}

void Encoder::price_resources_and_patches(Slot& slot) {
    const Package& package = *slot.package;
    if (!must_be_fetched(site_, package)) return;
    Lits needed;
    const auto note = [&](const auto& directives) {
        for (const auto& each : directives) {
            if (!is_at_hand(site_.problem(), package, each.source_id))
                needed.push_back(holds(slot, package.recipe->specs[each.when], slot.built));
        }
    };
    note(package.recipe->resources);
    note(package.recipe->patches);
    const Lit lacking = formula_.any_of(std::move(needed));
    if (lacking == no) return;
    slot.version.restrict(formula_, lacking, [&](std::size_t rank) {
        return site_.baseline()->lacks(package.name, package.versions[rank].version);
    });
    charge(Cost::not_at_hand, {formula_.both(lacking, release_at_hand(slot))});
}

}  // namespace weft::solve

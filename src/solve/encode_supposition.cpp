// What `why-not` tries. Unlike a request it asks for nothing, so every value costs what it did and
// the two answers can be compared.
#include <algorithm>

#include "solve/encoder.hpp"

namespace weft::solve {

void Encoder::suppose(const Supposition& supposed) {
    const spec::Spec& wanted = supposed.spec;
    const Lit on = because(Why::supposition, &supposed,
                           [&wanted] { return Cause{.verb = "supposing", .objects = {wanted}}; });
    Package& package = site_.load(site_.package(wanted.name));
    if (package.is_virtual) {
        Virtual& virt = virtual_of(package);
        formula_.imply(on, virt.present);
        formula_.imply(on, in_range(virt, wanted.versions));
        return;
    }

    const auto is_wanted = [&](const VersionOption& option) {
        return wanted.versions.contains(option.version);
    };
    if (package.recipe != nullptr && !wanted.versions.is_any() &&
        std::ranges::none_of(package.versions, is_wanted)) {
        formula_.imply(lacks_version(package, wanted.versions), ~on);
        return;
    }

    // It holds of every copy, or a second one would be added just to meet it.
    for (Slot* slot : slots_of(package)) {
        when_described(*slot, [this, slot, &wanted, on] {
            formula_.add({~on, ~slot->present, test_requirement(*slot, wanted)});
        });
    }
    Slot& first = *slots_of(package).front();
    formula_.imply(on, first.present);
    formula_.expect(first.present);
    advance(first, Slot::Stage::described);

    if (supposed.provides.empty()) return;
    Virtual& virt = virtual_of(site_.package(supposed.provides));
    formula_.imply(on, virt.present);
    for (const Virtual::Offer& offer : virt.offers) {
        if (offer.slot->package != &package) formula_.imply(on, ~offer.provides);
    }
}

}  // namespace weft::solve

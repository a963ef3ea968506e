#include "solve/encoder.hpp"

#include <algorithm>

namespace weft::solve {

Encoder::Encoder(Site& site, Purpose purpose)
    : site_(site),
      purpose_(purpose),

      anything_built_(formula_.fresh()) {
    for (const spec::Spec& root : site.roots()) {
        for (const auto& [slot, is_it] : places_of(root))
            slot->root = formula_.either(slot->root, is_it);
    }
    for (std::size_t root = 0; root < site.roots().size(); ++root) request(root);
    if (const auto& supposed = site.problem().supposed) suppose(*supposed);
    // Guesses about any node's runtimes are only good once its likely compiler is known.
    if (Package& c = site.package("c"); c.is_virtual) {
        for (const Virtual::Offer& offer : virtual_of(c).offers) {
            if (formula_.guess(offer.provides))
                to_advance_.emplace_front(offer.slot, Slot::Stage::described);
        }
    }
    work_off();
}

std::span<Slot* const> Encoder::slots_of(Package& package) {
    if (slots_by_package_.size() <= package.id) slots_by_package_.resize(package.id + 1);
    std::vector<Slot*>& copies = slots_by_package_[package.id];
    if (!copies.empty()) return copies;
    for (std::size_t copy = 0; copy < package.copies; ++copy) {
        Slot& slot = slots_.emplace_back();
        slot.package = &package;
        slot.copy = copy;
        slot.present = formula_.fresh();
        slot.parents = &new_support(slot.present, package);
        if (copy > 0) formula_.imply(slot.present, copies.back()->present);
        copies.push_back(&slot);
    }
    for (Slot* slot : copies) price_copy(*slot);
    return copies;
}

// Made on demand, since it takes a look in the store.
Lit Encoder::built(Slot& slot) {
    if (slot.built != no) return slot.built;
    if (site_.candidates(*slot.package).empty()) return slot.built = slot.present;
    slot.built = formula_.fresh();
    formula_.imply(slot.built, slot.present);
    return slot.built;
}

void Encoder::advance(Slot& slot, Slot::Stage stage) {
    if (slot.stage < stage) to_advance_.emplace_back(&slot, stage);
}

void Encoder::when_described(Slot& slot, std::function<void()> action) {
    if (slot.stage == Slot::Stage::stub) {
        slot.deferred.push_back(std::move(action));
    } else {
        action();
    }
}

// Breadth first, so that most of a package's dependents have had their say before it is read.
void Encoder::work_off() {
    while (!to_advance_.empty()) {
        const auto [slot, stage] = to_advance_.front();
        to_advance_.pop_front();
        if (slot->stage == Slot::Stage::stub) describe(*slot);
        const bool likely_built = built(*slot) == slot->present || formula_.guess(slot->built);
        if (slot->stage == Slot::Stage::described && (stage > slot->stage || likely_built)) {
            complete(*slot);
        }
    }
    for (Virtual* virt : linked_) extend(*virt);
    // NOLINTNEXTLINE(modernize-loop-convert): extending may append to it
    for (std::size_t i = 0; i < reaches_.size(); ++i) extend(reaches_[i]);
    for (Rivalry& rivalry : rivalries_) extend(rivalry);
    for (Support* support : std::exchange(to_write_, {})) write(*support);
}

Support& Encoder::new_support(Lit head, const Package& subject, bool open) {
    Support& support = supports_.emplace_back(
        Support{.head = head, .subject = &subject, .rumour = head, .open = open, .queued = true});
    to_write_.push_back(&support);
    return support;
}

void Encoder::add_reason(Support& support, Lit reason) {
    if (reason == no) return;
    formula_.imply(reason, support.head);
    if (formula_.guess(reason)) formula_.expect(support.head);
    support.reasons.push_back(reason);
    if (!std::exchange(support.queued, true)) to_write_.push_back(&support);
}

// A clause cannot grow, so the old rumour comes to mean "a new reason, or a new rumour".
void Encoder::write(Support& support) {
    support.queued = false;
    if (support.rumour == no) return;
    Lits clause(support.reasons.begin() + static_cast<long>(support.written),
                support.reasons.end());
    support.written = support.reasons.size();
    const auto is_certain = [&](Lit reason) { return formula_.settled(reason) == yes; };
    const bool goes_on = support.open && std::ranges::none_of(clause, is_certain);
    clause.push_back(goes_on ? formula_.fresh() : no);
    formula_.imply_any(std::exchange(support.rumour, clause.back()), clause);
}

void Encoder::close(Support& support) {
    support.open = false;
    if (!std::exchange(support.queued, true)) to_write_.push_back(&support);
}

std::vector<Slot*> Encoder::unread_supporters(const Support& support) {
    std::vector<Package*> packages;
    for (const std::string_view name : support.by) {
        Package& package = site_.package(name);
        if (site_.is_reachable(package, spec::dep::all)) packages.push_back(&package);
    }
    if (support.by.empty()) packages = site_.dependents(*support.subject, support.through);

    std::vector<Slot*> unread;
    for (Package* package : packages) {
        for (Slot* slot : slots_of(*package)) {
            // What cannot be built cannot ask for anything.
            const bool is_out =
                formula_.settled(slot->present) == no ||
                (slot->stage != Slot::Stage::stub && formula_.settled(slot->built) == no);
            if (slot->stage != Slot::Stage::complete && !is_out) unread.push_back(slot);
        }
    }
    return unread;
}

Lits Encoder::stubs() const {
    Lits lits;
    for (const Slot& slot : slots_) {
        if (slot.stage == Slot::Stage::complete) continue;
        const Lit lit = slot.stage == Slot::Stage::stub ? slot.present : slot.built;
        if (formula_.settled(lit) != no) lits.push_back(lit);
    }
    return lits;
}

Lits Encoder::rumours() const {
    Lits lits;
    for (const Support& support : supports_) {
        if (formula_.settled(support.rumour) != no) lits.push_back(support.rumour);
    }
    return lits;
}

std::size_t Encoder::examine(Lit unknown) {
    const auto found = std::ranges::find(supports_, unknown, &Support::rumour);
    if (found == supports_.end()) return 1;  // a stub
    Support& support = *found;
    const std::size_t unread = unread_supporters(support).size();
    if (unread == 0) close(support);
    work_off();
    return unread;
}

void Encoder::charge(Cost cost, const Term& term, bool for_built) {
    if (term.condition == no || term.weight == 0 || term.rungs.empty()) return;
    objective_[level_of(cost, for_built)].push_back(term);
}

// An absent node's attributes are free to be the cheapest, so presence need not be asked for.
void Encoder::charge_node(Slot& slot, Cost cost, Term term) {
    if (term.condition == no || term.weight == 0 || term.rungs.empty()) return;
    if (slot.package->is_runtime || built(slot) == slot.present) {
        charge(cost, term, !slot.package->is_runtime);
        return;
    }
    const Lit condition = term.condition;
    term.condition = formula_.both(condition, slot.built);
    charge(cost, term, true);
    term.condition = formula_.both(condition, formula_.both(slot.present, ~slot.built));
    charge(cost, term, false);
}

void Encoder::charge_node(Slot& slot, Cost if_root, Cost otherwise, const Term& term) {
    charge_node(slot, if_root, {formula_.both(term.condition, slot.root), term.weight, term.rungs});
    charge_node(slot, otherwise,
                {formula_.both(term.condition, ~slot.root), term.weight, term.rungs});
}

Slot& Encoder::root_slot(const spec::Spec& root, const Assignment& model) {
    const auto places = places_of(root);
    return *std::ranges::find_if(places, [&](const auto& place) {
                return model[place.second];
            })->first;
}

void Encoder::catch_up_with(const Encoder& other) {
    for (const Slot& theirs : other.slots_) {
        Slot& slot = *slots_of(*theirs.package)[theirs.copy];
        advance(slot, theirs.stage);
        if (theirs.is_pivot) forbid_cycles_through(slot);
    }
    work_off();
    // NOLINTNEXTLINE(modernize-loop-convert): looking for supporters may append to it
    for (std::size_t i = 0; i < supports_.size(); ++i) {
        Support& support = supports_[i];
        if (support.rumour != no && unread_supporters(support).empty()) close(support);
    }
    work_off();
}

std::size_t Encoder::recipes_read() const {
    return std::ranges::count_if(slots_,
                                 [](const Slot& s) { return s.stage != Slot::Stage::stub; });
}

}  // namespace weft::solve

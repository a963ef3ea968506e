// Externals and installs. A store may hold hundreds of one package, most of them alike but for what
// they stand on, so attributes are written once for each group of lookalikes.
#include <algorithm>
#include <unordered_map>

#include "solve/encoder.hpp"
#include "solve/request.hpp"

namespace weft::solve {
namespace {

bool is_compiler_edge(const spec::Dependency& dependency) {
    return std::ranges::any_of(dependency.virtuals, is_language);
}

struct Likeness {
    std::size_t operator()(const spec::Node* node) const {
        std::size_t sum = std::hash<std::string>()(node->version.key());
        for (const spec::Variant& variant : node->variants) {
            for (const std::string& value : variant.values) {
                sum = sum * 31 + value.size() + (value.empty() ? 0 : value.back());
            }
        }
        return sum * 31 + node->dependencies.size();
    }

    bool operator()(const spec::Node* a, const spec::Node* b) const {
        const auto alike = [](const spec::Dependency& x, const spec::Dependency& y) {
            if (x.node == y.node) return x.types == y.types && x.virtuals == y.virtuals;
            return !is_compiler_edge(x) && x.node->name == y.node->name && x.types == y.types &&
                   x.virtuals == y.virtuals;
        };
        return !a->external && !b->external && a->version == b->version &&
               a->variants == b->variants && a->arch == b->arch && a->flags == b->flags &&
               a->patches == b->patches && a->repo == b->repo &&
               std::ranges::equal(a->dependencies, b->dependencies, alike);
    }
};

}  // namespace

// "The slot is the install with this hash", which a dependent may ask before the slot is described.
Lit Encoder::candidate(Slot& slot, std::string_view hash) {
    if (const auto known = slot.by_hash.find(hash); known != slot.by_hash.end())
        return known->second;
    if (slot.stage != Slot::Stage::stub) return no;
    return slot.by_hash[hash] = formula_.fresh();
}

Lit Encoder::reused_where(Slot& slot, const std::function<bool(const spec::Node&)>& predicate) {
    Lits matches;
    for (std::size_t i = 0; i < slot.reused.size(); ++i) {
        if (predicate(*(*slot.package->candidates)[i])) matches.push_back(slot.reused[i]);
    }
    return formula_.any_of(std::move(matches));
}

void Encoder::offer_candidates(Slot& slot) {
    const std::vector<spec::NodePtr>& nodes = site_.candidates(*slot.package);
    auto asked_for = std::exchange(slot.by_hash, {});
    std::unordered_map<const spec::Node*, std::size_t, Likeness, Likeness> groups;
    for (const spec::NodePtr& node : nodes) {
        const auto known = asked_for.extract(node->hash);
        slot.reused.push_back(known ? known.mapped() : formula_.fresh());
        slot.by_hash.emplace(node->hash, slot.reused.back());
        const auto [group, is_new] = groups.try_emplace(node.get(), slot.lookalikes.size());
        if (is_new) slot.lookalikes.push_back({node.get()});
        slot.lookalikes[group->second].members.push_back(slot.reused.size() - 1);
    }
    // In the order of the variables, since a hash table's would differ between builds.
    Lits unusable;
    for (const auto& [hash, lit] : asked_for) unusable.push_back(lit);
    std::ranges::sort(unusable);
    for (const Lit lit : unusable) formula_.add({~lit});
    if (nodes.empty()) return;

    if (std::ranges::none_of(slot.reused, [&](Lit lit) { return formula_.guess(lit); })) {
        formula_.expect(slot.reused.front());
    }
    formula_.at_most_one(slot.reused);
    for (const Slot* other : slots_of(*slot.package).first(slot.copy)) {
        for (std::size_t i = 0; i < nodes.size(); ++i)
            formula_.imply(slot.reused[i], ~other->reused[i]);
    }

    Lits ways{built(slot)};
    for (Lookalikes& group : slot.lookalikes) {
        Lits members;
        for (const std::size_t member : group.members) members.push_back(slot.reused[member]);
        group.chosen = formula_.any_of(std::move(members));
        formula_.imply(group.chosen, slot.present);
        formula_.imply(group.chosen, ~slot.built);
        ways.push_back(group.chosen);
        copy_dependencies(slot, group);
        account_for_compilers(slot, group);
    }
    formula_.imply_any(slot.present, ways);

    // Of two externals that nothing tells apart, the first listed wins.
    for (std::size_t i = 0; i < nodes.size() && nodes[i]->external; ++i) {
        charge(Cost::tie_break, {slot.reused[i], static_cast<long>(i)});
    }
}

void Encoder::copy_attributes(Slot& slot) {
    for (const Lookalikes& group : slot.lookalikes) {
        const spec::Node& node = *group.example;
        slot.version.restrict(formula_, group.chosen, [&](std::size_t rank) {
            return slot.package->versions[rank].version == node.version;
        });
        slot.target.restrict(formula_, group.chosen, [&](std::size_t rank) {
            return site_.targets()[rank]->name == node.arch.target;
        });
        slot.os.restrict(formula_, group.chosen,
                         [&](std::size_t rank) { return slot.oses[rank] == node.arch.os; });
    }
}

void Encoder::copy_dependencies(Slot& slot, const Lookalikes& group) {
    const std::vector<spec::NodePtr>& nodes = *slot.package->candidates;
    const std::vector<spec::Dependency>& dependencies = group.example->dependencies;
    for (std::size_t i = 0; i < dependencies.size(); ++i) {
        const spec::Dependency& dependency = dependencies[i];
        Package& target = site_.package(dependency.node->name);
        if (site_.is_trimmed(dependency)) {
            if (dependency.types == spec::dep::build || dependency.node->external) continue;
            // Whatever runtime the graph gets must be at least as new as the one this was built on.
            Slot& runtime = *slots_of(target).front();
            const spec::Spec& recent = site_.keep(
                {.versions = spec::VersionSet::parse(dependency.node->version.str() + ":")});
            impose(runtime, recent, formula_.both(group.chosen, runtime.present), {});
            continue;
        }

        // What a compiler links to is its own affair, unless it is linked to in turn.
        const bool is_private = slot.package->is_compiler && !group.example->external &&
                                (dependency.types & spec::dep::run) == 0;
        if (is_private && slot.used_as_library == no) {
            slot.used_as_library = formula_.fresh();
            for (const auto& [need, option] : slot.incoming) {
                formula_.add({~need->options[option].taken, ~typed(*need, spec::dep::link),
                              slot.used_as_library});
            }
        }
        const Lit active = formula_.both(group.chosen, is_private ? slot.used_as_library : yes);
        const Reason reason{active,
                            static_cast<spec::DepTypes>(dependency.types & ~spec::dep::build)};

        Need* need = depend(slot, site_.keep({.name = target.name}), reason);
        if (need == nullptr) continue;
        for (const Option& option : need->options) {
            const Lit taken = need->options.size() == 1 ? need->holds : option.taken;
            for (const std::size_t member : group.members) {
                const Lit child =
                    candidate(*option.slot, nodes[member]->dependencies[i].node->hash);
                formula_.add({~slot.reused[member], ~taken, is_private ? ~active : no, child});
                if (formula_.guess(slot.reused[member]) && option.slot->copy == 0)
                    formula_.expect(child);
            }
        }
        for (const std::string& name : dependency.virtuals) {
            Package& virt = site_.package(name);
            if (!virt.is_virtual || depend(slot, site_.keep({.name = name}), reason) == nullptr)
                continue;
            for (const Option& option : need->options) {
                formula_.add({~active, ~option.taken, uses(slot, virt, *option.slot)});
            }
        }
    }
}

}  // namespace weft::solve

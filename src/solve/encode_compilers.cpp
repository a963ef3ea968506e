// What is special about languages and the compilers that provide them.
#include <fmt/core.h>

#include <algorithm>

#include "solve/counter.hpp"
#include "solve/encoder.hpp"

namespace weft::solve {
namespace {

// Whether a language's rule accepts the compiler that built a reused node, and at which rank.
std::optional<long> rank_under(const Rule& rule, const spec::Node& compiler) {
    std::optional<long> first;
    long met = 0;
    for (std::size_t i = 0; i < rule.alternatives.size(); ++i) {
        const spec::Spec& alternative = *rule.alternatives[i];
        if (!alternative.name.empty() && alternative.name != compiler.name) continue;
        if (!compiler.has_attributes(alternative)) continue;
        if (met++ == 0) first = i;
    }
    return met > 1 && rule.takes_one() ? std::nullopt : first;
}

}  // namespace

// The only compiler of its name always takes the first slot, even beside a copy that the roots link
// to. Every node that is compiled then has half as many compilers to choose from.
bool Encoder::is_kept_first(Package& compiler) {
    return compiler.is_compiler && site_.candidates(compiler).size() == 1 &&
           !site_.is_root(compiler.name);
}

void Encoder::constrain_compilers(Slot& slot) {
    std::vector<const Need*> languages;
    for (const Need& need : slot.needs) {
        if (need.target->is_virtual && is_language(need.target->name)) languages.push_back(&need);
    }
    const Need* c = slot.need(site_.package("c"));
    const Need* cxx = slot.need(site_.package("cxx"));
    if (c != nullptr && cxx != nullptr) {
        const Lit on = because(Why::rule, slot.package, "c and cxx", [&slot] {
            return Cause{about(slot.package->name), "needs one compiler for C and C++"};
        });
        for (const Option& option : c->options) {
            formula_.add({~on, ~option.taken, ~cxx->holds, uses(slot, *cxx->target, *option.slot)});
        }
    }

    std::vector<std::pair<const Slot*, Lit>> compilers;
    for (const Need* need : languages) {
        for (const Option& option : need->options) {
            auto known =
                std::ranges::find(compilers, option.slot, [](const auto& p) { return p.first; });
            if (known == compilers.end()) known = compilers.emplace(known, option.slot, no);
            if (languages.size() > (c != nullptr && cxx != nullptr ? 2 : 1)) {
                known->second = formula_.either(known->second, option.taken);
            }
            for (const spec::NodePtr& compiler : site_.candidates(*option.slot->package)) {
                const std::vector<bool>& supported = site_.supported_targets(*compiler);
                const auto supports = [&](std::size_t rank) { return supported[rank]; };
                const bool mixes = site_.problem().concretizer.compiler_mixing;
                if (mixes && std::ranges::count(supported, false) == 0) continue;
                const Lit used =
                    formula_.both(option.taken, candidate(*option.slot, compiler->hash));
                note_compiler(slot, *need->target, compiler->hash, used);
                const Lit on = because(Why::rule, compiler.get(), [this, &compiler, &supported] {
                    const auto best = std::ranges::find(supported, true) - supported.begin();
                    return Cause{
                        about(compiler->name,
                              {.versions = spec::VersionSet::parse(compiler->version.str())}),
                        best == std::ssize(supported)
                            ? "compiles for none of this machine's targets"
                            : fmt::format("compiles for no newer target than {}",
                                          site_.targets()[best]->name)};
                });
                slot.target.restrict(formula_, formula_.both(on, used), supports);
            }
        }
    }
    Lits used;
    for (const auto& [compiler, lit] : compilers) {
        if (lit != no) used.push_back(lit);
    }
    Counter counter(used);
    for (std::size_t count = 2; count <= std::min(used.size(), languages.size()); ++count) {
        charge_node(slot, Cost::mixed_compilers, {counter.at_least(formula_, count)});
    }

    // As a last resort, each edge to a compiler costs that compiler's rank once a language.
    for (const std::string_view name : wrapped_languages) {
        Package& language = site_.package(name);
        if (language.copies == 1 || !language.is_virtual) continue;
        for (const Virtual::Offer& offer : virtual_of(language).offers) {
            if (offer.rank == 0 || slot.need(*offer.slot->package) == nullptr) continue;
            const Lit counts = formula_.both(edge_to(slot, *offer.slot), ~offer.slot->root);
            charge(Cost::edge_compilers, {counts, offer.rank, std::span(&offer.provides, 1)});
        }
    }
}

// With `compiler_mixing: false`, what the roots link to or run has one compiler a language.
void Encoder::note_compiler(Slot& slot, const Package& language, std::string_view hash,
                            Lit condition) {
    const config::Concretizer& settings = site_.problem().concretizer;
    if (settings.compiler_mixing ||
        std::ranges::count(settings.compiler_mixing_for, slot.package->name) > 0) {
        return;
    }
    const auto [entry, is_new] = unmixed_.try_emplace({language.name, hash});
    if (is_new) {
        entry->second = formula_.fresh();
        const Lit on = because(Why::compiler_mixing, nullptr, [] {
            return Cause{.verb = "compilers may not be mixed",
                         .origin = {"concretizer:compiler_mixing"},
                         .configured = true};
        });
        for (const auto& [key, other] : unmixed_) {
            if (key.first == language.name && key.second != hash)
                formula_.add({~on, ~other, ~entry->second});
        }
    }
    formula_.add({~condition, ~in_root_set(slot), entry->second});
}

// A reused node's compiler is not in the graph, but the languages' rules still apply to it, and it
// costs something if what is built now uses another.
void Encoder::account_for_compilers(Slot& slot, const Lookalikes& group) {
    for (const spec::Dependency& dependency : group.example->dependencies) {
        if (dependency.types != spec::dep::build) continue;
        const spec::Node& compiler = *dependency.node;
        for (const std::string& name : dependency.virtuals) {
            Package& language = site_.package(name);
            if (!is_language(name) || !language.is_virtual) continue;
            note_compiler(slot, language, compiler.hash, group.chosen);
            for (const Rule& rule : site_.load(language).rules) {
                if (!compiler.has_attributes(*rule.when)) continue;
                if (const auto rank = rank_under(rule, compiler)) {
                    charge(Cost::requirement, {group.chosen, *rank * rule.weight});
                } else {
                    formula_.add({~group.chosen});
                }
            }
            if (!slot.package->is_compiler)
                formula_.imply(group.chosen, brought_by_reuse(compiler));
        }
    }
}

Lit Encoder::brought_by_reuse(const spec::Node& compiler) {
    const auto [entry, is_new] = compilers_of_reused_.try_emplace(compiler.hash);
    if (!is_new) return entry->second;
    entry->second = formula_.fresh();
    Lits compiles;
    for (Slot* slot : slots_of(site_.package(compiler.name))) {
        for (const std::string_view name : wrapped_languages) {
            compiles.push_back(formula_.both(candidate(*slot, compiler.hash),
                                             provides(site_.package(name), *slot)));
        }
    }
    const Lit foreign =
        formula_.all_of({entry->second, anything_built_, ~formula_.any_of(std::move(compiles))});
    charge(Cost::foreign_compilers, {foreign});
    return entry->second;
}

// What a compiler built must not stand on what a newer version of it builds, whose runtime it could
// not load. That can only happen once the compiler has a second copy.
void Encoder::bound_compiler_versions(Package& compiler) {
    for (const recipe::RuntimeRule& rule : site_.runtime_rules()) {
        if (rule.kind != recipe::RuntimeRule::Kind::propagate || rule.spec.name != compiler.name)
            continue;
        Reach& reach = new_reach(spec::dep::all, false);
        const Lit on = because(Why::rule, &rule, [&rule] {
            return Cause{
                .verb = fmt::format("what {} builds cannot stand on what a newer one builds",
                                    rule.spec.str()),
                .origin = {"the compiler's recipe"}};
        });
        reach.on_edge = [this, &rule, &reach, &compiler, on](Need& need) {
            Slot& parent = *need.parent;
            if (need.target != &compiler || parent.package->is_runtime) return;
            mark(reach, parent, holds(parent, rule.when, parent.built));
            for (const Option& option : need.options) {
                const Lits bounded{on, reached(reach, parent), option.taken,
                                   typed(need, spec::dep::build)};
                impose(*option.slot, rule.spec, formula_.all_of(bounded), {});
            }
        };
    }
}

}  // namespace weft::solve

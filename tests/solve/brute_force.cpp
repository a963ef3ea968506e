#include "solve/brute_force.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "solve/rulebook.hpp"

namespace weft::solve {
namespace {

// Most important first. The block is counted over the nodes to build, and again over the others.
constexpr auto block = std::to_array<std::string_view>({
    "deprecated versions used",
    "version badness (roots)",
    "variant penalty (roots)",
    "default values of variants not being used (roots)",
    "variant penalty (non-roots)",
    "preferred providers (excluded compilers and language runtimes)",
    "version badness (non roots)",
    "default values of variants not being used (non-roots)",
});
enum Line : std::uint8_t {
    deprecated,
    root_version,
    root_variants,
    root_defaults,
    variants,
    providers,
    version,
    defaults
};

struct Score {
    long requirements = 0;
    std::array<long, block.size()> built{};
    long builds = 0;
    std::array<long, block.size()> reused{};

    auto operator<=>(const Score&) const = default;
};

void charge(Bill& bill, std::string_view name, long built, long reused = 0) {
    if (built != 0) bill[std::string(name)] = built;
    if (reused != 0) bill[std::string(name) + ", reused"] = reused;
}

constexpr long most_tries = 3000;  // with constraints lifted, when graphs abound
constexpr int unset = -1;
// For each package the place of its choice; for each virtual, its provider.
using Picks = std::array<int, most_names>;
using Whims = std::vector<std::optional<bool>>;

// What follows from some picks. Conditions are all positive, so edges only ever appear as more is
// picked, and no edge can be its own reason.
class Graph {
public:
    Graph(const Rulebook& book, const Picks& picks, const Whims& whims)
        : book_(book), picks_(picks), whims_(whims) {
        for (const std::vector<Wish>& root : book.request) {
            roots_.set(root.front().ask.name);
            for (const Wish& wish : root) {
                const bool is_named = applies(wish.whim);
                if (is_named) named_[root.front().ask.name].set(wish.ask.name);
                if (is_named || picks_[wish.ask.name] != unset) impose(wish.ask);
                for (const Ask& ask : wish.hopes) impose_if_met(ask);
            }
        }
        for (bool grew = true; grew;) {
            const auto before = edges_;
            for_each_node([&](std::size_t p) { follow(p); });
            grew = before != edges_;
        }
    }

    [[nodiscard]] bool is_broken() const { return is_broken_; }

    [[nodiscard]] Whim next_whim() const { return undecided_; }

    [[nodiscard]] std::optional<std::size_t> next_to_pick() const {
        for (std::size_t p = 0; p < book_.packages; ++p) {
            if (needed_[p] && picks_[p] == unset) return p;
        }
        return std::nullopt;
    }

    // For a graph with nothing left to pick. Nothing if it breaks a rule.
    std::optional<Score> score(bool demands_are_free) {
        if (!has_valid_shape()) return std::nullopt;
        demands_are_free_ = demands_are_free;
        for (std::size_t v = book_.packages; v < book_.entries.size(); ++v) judge_virtual(v);
        for_each_node([&](std::size_t p) { judge_rules(p); });
        for_each_node([&](std::size_t p) { judge_node(p); });
        return is_broken_ ? std::nullopt : std::optional(score_);
    }

private:
    using Values = std::set<std::pair<std::string_view, std::string_view>>;

    void for_each_node(const auto& visit) const {
        for (std::size_t p = 0; p < book_.packages; ++p) {
            if (picks_[p] != unset) visit(p);
        }
    }
    [[nodiscard]] bool is_virtual(std::size_t name) const { return name >= book_.packages; }
    [[nodiscard]] const Choice& choice(std::size_t p) const {
        return book_.entries[p].choices[picks_[p]];
    }
    long& cost(std::size_t p, Line line) {
        return (choice(p).is_built() ? score_.built : score_.reused)[line];
    }
    void insist(bool condition) { is_broken_ = is_broken_ || !condition; }

    // A recipe sees its own node, its direct dependencies and, in a root, what the request names.
    [[nodiscard]] bool holds(std::size_t p, const Asks& asks) const {
        const Names seen = (edges_[p] | named_[p]).set(p);
        return std::ranges::all_of(asks, [&](const Ask& ask) {
            const int pick = picks_[ask.name];
            if (pick == unset) return false;
            return is_virtual(ask.name) ? seen[ask.name] || seen[pick]
                                        : seen[ask.name] && ask.met_by[pick];
        });
    }

    void impose(const Ask& ask, bool by_dependent = false) {
        const std::pair entry(&ask, by_dependent);
        if (std::ranges::count(imposed_, entry) == 0) imposed_.push_back(entry);
        const int pick = picks_[ask.name];
        needed_.set(ask.name);
        insist(is_virtual(ask.name) ? pick != unset : pick == unset || ask.met_by[pick]);
    }

    void impose_if_met(const Ask& ask) {
        const int pick = picks_[ask.name];
        if (!is_virtual(ask.name) && pick != unset && ask.met_by[pick]) impose(ask);
    }

    bool applies(Whim whim) {
        if (whim && !whims_[*whim] && !undecided_) undecided_ = whim;
        return !whim || whims_[*whim] == true;
    }

    void connect(std::size_t p, std::size_t name, bool is_build_only) {
        if (is_virtual(name) && picks_[name] == unset) return insist(false);
        const std::size_t child = is_virtual(name) ? picks_[name] : name;
        needed_.set(child);
        used_.set(name);
        edges_[p].set(child);
        if (!is_build_only) runtime_edges_[p].set(child).set(name);
    }

    void follow(std::size_t p) {
        if (choice(p).install) return follow_install(p);
        if (!choice(p).is_built()) return;
        for (const Entry::Dependency& dependency : book_.entries[p].dependencies) {
            if (!holds(p, dependency.when) || !applies(dependency.whim)) continue;
            dependency.whim ? impose_if_met(dependency.ask) : impose(dependency.ask, true);
            connect(p, dependency.ask.name, dependency.is_build_only);
        }
        for (const auto& [what, when] : book_.entries[p].conflicts) {
            insist(!holds(p, what) || !holds(p, when));
        }
    }

    // An install brings exactly what it links and runs with, and asks nothing of it.
    void follow_install(std::size_t p) {
        for (const spec::Dependency& edge : choice(p).install->dependencies) {
            if (edge.types == spec::dep::build) continue;
            const std::size_t child = book_.index_of(edge.node->name);
            connect(p, child, false);
            insist(picks_[child] == unset || choice(child).install == edge.node);
            for (const std::string& name : edge.virtuals) {
                insist(picks_[book_.index_of(name)] == static_cast<int>(child));
                connect(p, book_.index_of(name), false);
            }
        }
    }

    static Names below(Names from, const std::array<Names, most_names>& edges) {
        Names reached;
        while (from.any()) {
            Names next;
            for (std::size_t p = 0; p < most_names; ++p) {
                if (from[p]) next |= edges[p];
            }
            from = next & ~reached;
            reached |= next;
        }
        return reached;
    }

    // A cause rules out one cycle, "a -> b -> a", or all that pass through a package.
    [[nodiscard]] bool has_forbidden_cycle(std::size_t p) const {
        if (!below(edges_[p], edges_)[p]) return false;
        return book_.kept.says(Cause::Kind::rule, book_.entries[p].name,
                               "cannot depend on itself") ||
               book_.kept.any(Cause::Kind::rule, [&](const Cause& cause) {
                   const auto words = split_words(cause.message);
                   bool is_there = cause.verb.ends_with("cycle");
                   for (std::size_t i = 2; is_there && i < words.size(); i += 2)
                       is_there = edges_[book_.index_of(words[i - 2])][book_.index_of(words[i])];
                   return is_there;
               });
    }

    // No cycle; and each `^name` is a direct dependency of its root, or linked or run below it.
    bool has_valid_shape() {
        for_each_node([&](std::size_t p) { insist(!has_forbidden_cycle(p)); });
        const Names unified = roots_ | below(roots_, runtime_edges_);
        for (const std::vector<Wish>& request : book_.request) {
            const std::size_t root = request.front().ask.name;
            const Names reached = below(Names().set(root), edges_).set(root);
            for (const Wish& wish : request) {
                if (!applies(wish.whim)) continue;
                const std::size_t name = wish.ask.name;
                const std::size_t p = is_virtual(name) ? picks_[name] : name;
                insist(edges_[root][p] || (unified[p] && !wish.must_be_direct));
                insist(is_virtual(name) ? unified[name] || !wish.must_be_linked : reached[name]);
            }
        }
        return !is_broken_;
    }

    void judge_virtual(std::size_t v) {
        if (picks_[v] == unset) return;
        if (!used_[v]) return insist(false);
        const std::size_t provider = picks_[v];
        const auto offers = [&](std::size_t p) {
            std::vector<const Entry::Provision*> found;
            for (const Entry::Provision& each : book_.entries[p].provides) {
                if (each.ask.name == v && holds(p, each.when)) found.push_back(&each);
            }
            return found;
        };
        // A root that can provide a virtual does.
        for_each_node(
            [&](std::size_t p) { insist(!roots_[p] || roots_[provider] || offers(p).empty()); });

        // One version has to suit all that is offered and all that is asked.
        insist(!offers(provider).empty() ||
               !book_.kept.says(Cause::Kind::provision, book_.entries[provider].name,
                                "provides " + book_.entries[v].name));
        std::vector<const Ask*> limits;
        for (const Entry::Provision* each : offers(provider)) {
            if (each->limits_version) limits.push_back(&each->ask);
        }
        for (const auto& [ask, by_dependent] : imposed_) {
            if (ask->name == v) limits.push_back(ask);
        }
        bool has_version = false;
        for (int k = 0; k < Rulebook::virtual_versions; ++k) {
            has_version |= std::ranges::all_of(limits, [&](const Ask* a) { return a->met_by[k]; });
        }
        insist(has_version);

        cost(provider, providers) += book_.entries[v].provider_costs.at(provider);
        for (const Entry::Requirement& requirement : book_.entries[v].requirements) {
            judge_requirement(v, requirement, [&](const Asks& asks) {
                return asks.empty() || (asks.front().name == provider && holds(provider, asks));
            });
        }
    }

    // Spack lets an inactive requirement cancel what a like alternative of an active one asks for.
    [[nodiscard]] bool is_muted(std::size_t p, const Asks& alternative) const {
        return std::ranges::any_of(book_.entries[p].requirements, [&](const auto& other) {
            return !holds(p, other.when) && std::ranges::count(other.alternatives, alternative) > 0;
        });
    }

    void judge_requirement(std::size_t owner, const Entry::Requirement& requirement,
                           const auto& is_met) {
        const auto all_met = std::ranges::count_if(requirement.alternatives, is_met);
        if (requirement.exactly_one ? all_met != 1 : all_met == 0)
            return insist(!requirement.is_kept);
        long met = 0;
        for (const Asks& alternative : requirement.alternatives) {
            if (is_met(alternative)) {
                ++met;
                if (!is_muted(owner, alternative)) {
                    for (const Ask& ask : alternative) impose(ask);
                }
            }
            if (met == 0) ++score_.requirements;
        }
    }

    // Requirements bind what is reused too; conflicts do not.
    void judge_rules(std::size_t p) {
        const Entry& entry = book_.entries[p];
        for (const Entry::Requirement& requirement : entry.requirements) {
            if (!holds(p, requirement.when)) continue;
            judge_requirement(p, requirement, [&](const Asks& asks) { return holds(p, asks); });
        }
    }

    static void insert(Values& values, const std::vector<spec::Variant>& variants) {
        for (const spec::Variant& variant : variants) {
            for (const std::string& value : variant.values) values.emplace(variant.name, value);
        }
    }
    static bool mentions(const Values& values, std::string_view name) {
        return std::ranges::count(values, name, &Values::value_type::first) > 0;
    }

    // The values that something asks for outright.
    Values values_set_on(std::size_t p) {
        const recipe::Recipe& recipe = *book_.entries[p].recipe;
        const Choice& node = choice(p);
        Values set;
        for (const auto& [ask, by_dependent] : imposed_) {
            if (ask->name == p && (demands_are_free_ || !by_dependent)) insert(set, ask->variants);
        }
        // A conditional value asks for its condition, as does a conditional variant that is set.
        for (const recipe::VariantDef& definition : recipe.variants) {
            const auto own = node.values.find(definition.name);
            for (const auto& value : definition.values) {
                if (own == node.values.end() || !own->second.contains(std::string(value.text)))
                    continue;
                if (value.when == recipe::always) continue;
                if (node.has(book_.excused(recipe.specs[value.when], recipe.name))) {
                    insert(set, recipe.specs[value.when].variants);
                } else {
                    insist(!book_.kept.cites(Cause::Kind::variant, recipe.name,
                                             definition.place.line, "has " + own->first + "="));
                }
            }
        }
        for (auto each = node.variants.rbegin(); node.is_built() && each != node.variants.rend();
             ++each) {
            if (mentions(set, (*each)->name)) insert(set, recipe.specs[(*each)->when].variants);
        }
        return set;
    }

    // Values cost their place in the recipe, from 1, with its defaults first.
    static long price(const recipe::VariantDef& definition, std::string_view value) {
        std::vector<std::string_view> order = definition.defaults;
        for (const auto& each : definition.values) {
            if (std::ranges::count(order, each.text) == 0) order.push_back(each.text);
        }
        return std::ranges::find(order, value) - order.begin() + 1;
    }

    void judge_node(std::size_t p) {
        const Choice& node = choice(p);
        score_.builds += node.is_built() ? 1 : 0;
        cost(p, deprecated) += node.is_deprecated ? 1 : 0;
        cost(p, roots_[p] ? root_version : version) += node.version_cost;

        const Values set = values_set_on(p);
        const auto& replaced = book_.entries[p].defaults;
        for (const recipe::VariantDef* definition : node.variants) {
            const std::string name(definition->name);
            const std::set<std::string>& values = node.values.at(name);
            const auto usual = replaced.contains(name)
                                   ? replaced.at(name)
                                   : std::set<std::string>(definition->defaults.begin(),
                                                           definition->defaults.end());
            for (const std::string& value : values) {
                if (usual.contains(value) || set.contains({name, value})) continue;
                cost(p, roots_[p] ? root_variants : variants) += price(*definition, value);
            }
            for (const std::string& value : usual) {
                if (values.contains(value)) continue;
                insist(!definition->sticky || !node.is_built() || mentions(set, name) ||
                       !book_.kept.cites(Cause::Kind::sticky, book_.entries[p].name,
                                         definition->place.line));
                if (definition->kind != spec::Variant::Kind::multi) continue;
                ++cost(p, roots_[p] ? root_defaults : defaults);
            }
        }
    }

    const Rulebook& book_;
    const Picks& picks_;
    const Whims& whims_;
    Whim undecided_;
    bool demands_are_free_ = true;
    Names roots_, needed_, used_;
    std::array<Names, most_names> named_, edges_, runtime_edges_;
    std::vector<std::pair<const Ask*, bool>> imposed_;  // and whether by a dependent
    bool is_broken_ = false;
    Score score_;
};

class Search {
public:
    Search(const Stage& stage, bool demands_are_free, Kept kept = {})
        : book_(stage, std::move(kept)), demands_are_free_(demands_are_free), whims_(book_.whims) {
        picks_.fill(unset);
    }

    [[nodiscard]] bool gave_up() const { return tried_ > most_tries; }

    Verdict run() {
        pick_providers(book_.packages);
        if (!best_) return {};
        charge(verdict_.bill, "requirement weight", best_->requirements);
        charge(verdict_.bill, "number of packages to build (vs. reuse)", best_->builds);
        for (std::size_t i = 0; i < block.size(); ++i) {
            charge(verdict_.bill, block[i], best_->built[i], best_->reused[i]);
        }
        return verdict_;
    }

private:
    void pick_providers(std::size_t v) {
        if (v == book_.entries.size()) return pick_packages();
        for (const auto& [provider, cost] : book_.entries[v].provider_costs) {
            picks_[v] = static_cast<int>(provider);
            pick_providers(v + 1);
        }
        picks_[v] = unset;
        pick_providers(v + 1);
    }

    void pick_packages() {
        if (book_.kept.causes && (best_ || ++tried_ > most_tries)) return;  // any one will do
        Graph graph(book_, picks_, whims_);
        if (graph.is_broken()) return;
        if (const auto p = graph.next_to_pick()) {
            for (picks_[*p] = 0; picks_[*p] < std::ssize(book_.entries[*p].choices); ++picks_[*p]) {
                pick_packages();
            }
            picks_[*p] = unset;
        } else if (const Whim whim = graph.next_whim()) {
            for (const bool applies : {false, true}) {
                whims_[*whim] = applies;
                pick_packages();
            }
            whims_[*whim].reset();
        } else if (const auto score = graph.score(demands_are_free_)) {
            if (!best_ || *score <= *best_) keep(*score);
        }
    }

    void keep(const Score& score) {
        if (score != std::exchange(best_, score)) verdict_ = {};
        Picture picture;
        for (std::size_t i = 0; i < book_.entries.size(); ++i) {
            if (picks_[i] == unset) continue;
            verdict_.has_provider |= i >= book_.packages;
            if (i >= book_.packages) continue;
            const Choice& choice = book_.entries[i].choices[picks_[i]];
            picture[book_.entries[i].name] = choice.str();
            verdict_.reuses |= choice.source == Choice::Source::installed;
            verdict_.has_external |= choice.source == Choice::Source::external;
        }
        verdict_.best.insert(std::move(picture));
    }

    const Rulebook book_;
    const bool demands_are_free_;
    Picks picks_{};
    Whims whims_;
    long tried_ = 0;
    std::optional<Score> best_;
    Verdict verdict_;
};

}  // namespace

Verdict brute_force(const Stage& stage, bool demands_are_free) {
    return Search(stage, demands_are_free).run();
}

std::optional<bool> can_hold_together(const Stage& stage, std::vector<Cause> causes) {
    Search search(stage, true, {std::move(causes)});
    const bool found = !search.run().best.empty();
    return search.gave_up() ? std::nullopt : std::optional(found);
}

Bill bill_of(const Solution& solution) {
    Bill bill;
    for (const Criterion& criterion : solution.criteria) {
        charge(bill, criterion.name, criterion.built, criterion.reused.value_or(0));
    }
    return bill;
}

Picture picture_of(const Solution& solution, const Stage& stage) {
    Picture picture;
    const auto draw = [&](const auto& self, const spec::NodePtr& node) -> void {
        picture[node->name] = choice_of(*node).str();
        const bool is_reused = std::ranges::count(stage.store(), node) > 0;
        for (const spec::Dependency& edge : node->dependencies) {
            if (!is_reused || edge.types != spec::dep::build) self(self, edge.node);
        }
    };
    for (const spec::NodePtr& root : solution.roots) draw(draw, root);
    return picture;
}

}  // namespace weft::solve

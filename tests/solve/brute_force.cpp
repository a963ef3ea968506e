#include "solve/brute_force.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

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

constexpr int unset = -1;
// For each package the place of its choice; for each virtual, its provider.
using Picks = std::array<int, most_names>;

// What follows from some picks. Conditions are all positive, so edges only ever appear as more is
// picked, and no edge can be its own reason.
class Graph {
public:
    Graph(const Rulebook& book, const Picks& picks) : book_(book), picks_(picks) {
        for (const Asks& root : book.request) {
            roots_.set(root.front().name);
            for (const Ask& ask : root) {
                named_[root.front().name].set(ask.name);
                impose(ask);
            }
        }
        for (bool grew = true; grew;) {
            const auto before = edges_;
            for_each_node([&](std::size_t p) { follow(p); });
            grew = before != edges_;
        }
    }

    [[nodiscard]] bool is_broken() const { return is_broken_; }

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
            if (!holds(p, dependency.when)) continue;
            impose(dependency.ask, true);
            connect(p, dependency.ask.name, dependency.is_build_only);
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

    // No cycle; and each `^name` is a direct dependency of its root, or linked or run below it.
    bool has_valid_shape() {
        for_each_node([&](std::size_t p) { insist(!below(edges_[p], edges_)[p]); });
        const Names unified = roots_ | below(roots_, runtime_edges_);
        for (const Asks& request : book_.request) {
            const std::size_t root = request.front().name;
            const Names reached = below(Names().set(root), edges_).set(root);
            for (const Ask& ask : request) {
                insist(unified[ask.name] || edges_[root][ask.name]);
                insist(is_virtual(ask.name) || reached[ask.name]);
            }
        }
        return !is_broken_;
    }

    void judge_virtual(std::size_t v) {
        if (picks_[v] == unset) return;
        if (!used_[v]) return insist(false);
        const std::size_t provider = picks_[v];
        const auto offers = [&](std::size_t p) {
            std::vector<const Ask*> found;
            for (const Entry::Provision& each : book_.entries[p].provides) {
                if (each.ask.name == v && holds(p, each.when)) found.push_back(&each.ask);
            }
            return found;
        };
        // A root that can provide a virtual does.
        for_each_node(
            [&](std::size_t p) { insist(!roots_[p] || roots_[provider] || offers(p).empty()); });

        // One version has to suit all that is offered and all that is asked.
        std::vector<const Ask*> limits = offers(provider);
        insist(!limits.empty());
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
        insist(requirement.exactly_one ? met == 1 : met > 0);
    }

    // Requirements bind what is reused too; conflicts do not.
    void judge_rules(std::size_t p) {
        const Entry& entry = book_.entries[p];
        for (const Entry::Requirement& requirement : entry.requirements) {
            if (!holds(p, requirement.when)) continue;
            judge_requirement(p, requirement, [&](const Asks& asks) { return holds(p, asks); });
        }
        for (const auto& [what, when] : entry.conflicts) {
            insist(!choice(p).is_built() || !holds(p, what) || !holds(p, when));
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
                insist(node.has(recipe.specs[value.when]));
                insert(set, recipe.specs[value.when].variants);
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
                insist(!definition->sticky || !node.is_built() || mentions(set, name));
                if (definition->kind != spec::Variant::Kind::multi) continue;
                ++cost(p, roots_[p] ? root_defaults : defaults);
            }
        }
    }

    const Rulebook& book_;
    const Picks& picks_;
    bool demands_are_free_ = true;
    Names roots_, needed_, used_;
    std::array<Names, most_names> named_, edges_, runtime_edges_;
    std::vector<std::pair<const Ask*, bool>> imposed_;  // and whether by a dependent
    bool is_broken_ = false;
    Score score_;
};

class Search {
public:
    Search(const Stage& stage, bool demands_are_free)
        : book_(stage), demands_are_free_(demands_are_free) {
        picks_.fill(unset);
    }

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
        Graph graph(book_, picks_);
        if (graph.is_broken()) return;
        if (const auto p = graph.next_to_pick()) {
            for (picks_[*p] = 0; picks_[*p] < std::ssize(book_.entries[*p].choices); ++picks_[*p]) {
                pick_packages();
            }
            picks_[*p] = unset;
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
    std::optional<Score> best_;
    Verdict verdict_;
};

}  // namespace

Verdict brute_force(const Stage& stage, bool demands_are_free) {
    return Search(stage, demands_are_free).run();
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

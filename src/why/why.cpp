#include "why/why.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solve/request.hpp"

namespace weft::why {
namespace {

using solve::Cause;
using spec::Node;
using spec::Spec;

constexpr std::size_t most_paths = 3;
constexpr std::size_t most_grounds = 4;

Remark step(const Graph& graph, const Use& use) {
    const Node& child = *use.edge->node;
    std::vector<Cause> causes = graph.directives(use);
    // One that holds only because the child is there cannot be why it is.
    std::ranges::stable_sort(causes, {}, [](const Cause& c) { return c.subject.edges.size(); });
    const bool is_history = !graph.is_built(*use.parent) && use.edge->types == spec::dep::build;
    if (causes.empty() || is_history)
        return {fmt::format("{} was built with {}", copy_label(*use.parent), child.name)};
    const Cause& cause = causes.front();
    std::string text = cause.text();
    if (use.edge->types == spec::dep::build) text += " to build";
    if (cause.objects.front().name != child.name) text += ", which " + child.name + " provides";
    return {text, cause.origin};
}

std::size_t count_paths(const Graph& graph, const Node& node,
                        std::map<std::string_view, std::size_t>& known) {
    constexpr std::size_t ceiling = std::size_t{1} << 48;
    if (const auto found = known.find(node.hash); found != known.end()) return found->second;
    std::size_t count = graph.is_root(node) ? 1 : 0;
    for (const Use& use : graph.uses(node))
        count = std::min(ceiling, count + count_paths(graph, *use.parent, known));
    return known[node.hash] = count;
}

void trace(const Graph& graph, const Node& node, Account& account) {
    if (graph.is_root(node)) account.paths.push_back({{"you asked for it", {"command line"}}});
    for (const Use& last : graph.uses(node)) {
        if (account.paths.size() == most_paths) break;
        std::vector<Remark>& path = account.paths.emplace_back();
        for (const Use* use = &last;; use = &graph.uses(*use->parent).front()) {
            path.insert(path.begin(), step(graph, *use));
            if (graph.is_root(*use->parent)) break;
        }
    }
    std::map<std::string_view, std::size_t> known;
    account.path_count = count_paths(graph, node, known);
}

class Inquirer {
public:
    Inquirer(const Graph& graph, const Node& node)
        : graph_(graph),
          node_(node),
          package_(graph.package(node.name)),
          settings_(graph.site().problem().packages),
          demands_(graph.demands(node)) {}

    [[nodiscard]] Decision copy() const {
        Decision decision{"copy", copy_label(node_)};
        if (const config::External* entry = graph_.site().externals().entry_for(node_)) {
            decision.grounds = {{entry->found_automatically
                                     ? "weft found it on this host, and it saves a build"
                                     : "it is configured, and saves a build",
                                 entry->origin}};
        } else {
            decision.grounds = {{"it is reused, which saves a build; --fresh would not reuse it"}};
        }
        if (const auto& ban = package_.not_buildable)
            decision.grounds.push_back({ban->name + " may not be built", ban->origin});
        return decision;
    }

    [[nodiscard]] Decision version() const {
        Decision decision{"version", label(node_)};
        const auto better = std::ranges::find_if(package_.versions, [&](const auto& option) {
            return option.version == node_.version || option.buildable;
        });
        if (better == package_.versions.end()) return decision;
        if (better->version == node_.version) {
            decision.grounds = {best_version(*better)};
            return decision;
        }
        // Each better version is ruled out by some demand, or is worth a solve.
        for (auto option = better; option != package_.versions.end(); ++option) {
            if (option->version == node_.version) break;
            const auto demand = std::ranges::find_if(demands_, [&](const Cause& each) {
                return std::ranges::none_of(each.objects, [&](const Spec& object) {
                    return object.versions.contains(option->version);
                });
            });
            if (demand != demands_.end()) {
                add(decision, *demand);
            } else if (option->buildable) {
                const Spec rival{.name = node_.name, .versions = spec::VersionSet(option->version)};
                decision.rivals = {try_out(graph_, {rival}, Effort::full)};
                return decision;
            }
        }
        if (std::ranges::none_of(decision.grounds, is_typed))
            decision.grounds.push_back({"it is the best version that fits"});
        return decision;
    }

    [[nodiscard]] Decision variant(const spec::Variant& own) const {
        Decision decision{"variant", with_variant(node_.name, own).str()};
        for (const Cause& demand : demands_) {
            if (asks_for(demand, node_, own.name)) add(decision, demand);
        }
        add_preferences(decision, node_.name,
                        [&](const Spec& wish) { return wish.variant(own.name) != nullptr; });
        const auto usual = graph_.default_of(node_, own.name);
        if (!usual || std::ranges::any_of(decision.grounds, is_typed)) return decision;
        if (usual->values == own.values) {
            decision.grounds.push_back(default_value(own.name));
        } else if (decision.grounds.empty()) {
            Spec rival = with_variant(node_.name, *usual);
            rival.variants.front().exact = usual->kind != spec::Variant::Kind::single;
            decision.grounds = {
                {"nothing asks for it, and the default is " + with_variant("", *usual).str(),
                 default_value(own.name).origin}};
            decision.rivals = {try_out(graph_, {rival}, Effort::full)};
        }
        return decision;
    }

    // The target, the flags or a `%`.
    [[nodiscard]] Decision attribute(const Spec& part) const {
        Decision decision{"attribute", part.str()};
        const auto is_alike = [&](const Spec& other) {
            return (!part.edges.empty() && !other.edges.empty()) ||
                   (!part.flags.empty() && !other.flags.empty()) ||
                   (part.arch != spec::Arch{} && other.arch != spec::Arch{});
        };
        for (const Cause& demand : demands_) {
            if (std::ranges::any_of(demand.objects, is_alike)) add(decision, demand);
        }
        add_preferences(decision, node_.name, is_alike);
        if (decision.grounds.empty())
            decision.grounds = {{"nothing asks for it; `weft why-not` tries another"}};
        return decision;
    }

    [[nodiscard]] Decision provider(const std::string& name) const {
        Decision decision{"provider", node_.name + " for " + name};
        for (const Cause& demand : demands_) {
            const bool names_it = demand.is_asked() ||
                                  (demand.subject.name == name && !demand.objects[0].name.empty());
            if (names_it) add(decision, demand);
        }
        add_preferences(decision, name, [](const Spec& wish) { return !wish.name.empty(); });
        if (!decision.grounds.empty()) return decision;

        const std::vector<solve::Provider>& providers = graph_.package(name).providers;
        const auto rival = std::ranges::find_if(
            providers, [&](const solve::Provider& each) { return each.package != &package_; });
        if (rival == providers.end()) {
            decision.grounds = {{"there is no other provider"}};
        } else if (rival == providers.begin() || providers.front().rank == rival->rank) {
            decision.rivals = {
                try_out(graph_, {solve::about(rival->package->name), name}, Effort::full)};
        } else if (const auto listed = settings_.provider_origins.find(name);
                   listed != settings_.provider_origins.end()) {
            decision.grounds = {{"it comes first in the `providers` setting", listed->second}};
        } else {
            decision.grounds = {{"it is weft's default provider of " + name}};
        }
        return decision;
    }

private:
    static bool is_typed(const Remark& remark) { return remark.origin.file == "command line"; }

    static void add(Decision& decision, const Cause& cause) {
        const std::string text = cause.text();
        if (decision.grounds.size() < most_grounds &&
            std::ranges::count(decision.grounds, text, &Remark::text) == 0)
            decision.grounds.push_back({text, cause.origin});
    }

    void add_preferences(Decision& decision, std::string_view owner, const auto& bears) const {
        for (const solve::Rule& rule : graph_.package(owner).rules) {
            const Spec& wish = *rule.alternatives.front();
            if (rule.kind == solve::Rule::Kind::prefer && node_.satisfies(*rule.when) &&
                bears(wish) && meets(node_, wish))
                decision.grounds.push_back(
                    {wish.str() + " is preferred", solve::origin_of(rule.place)});
        }
    }

    [[nodiscard]] Remark best_version(const solve::VersionOption& option) const {
        const config::Package* own = settings_.find(node_.name);
        if (own != nullptr && !own->versions.empty() && own->versions[0].contains(option.version))
            return {"the `version` setting prefers it", own->versions_origin};
        if (option.definition == nullptr) return {"it is asked for, though the recipe lacks it"};
        const bool is_newest = option.definition == package_.declared.data();
        return {option.definition->preferred ? "the recipe prefers it"
                : is_newest                  ? "it is the newest version"
                                             : "it is the newest release that is not deprecated",
                solve::origin_of(option.definition->place)};
    }

    [[nodiscard]] Remark default_value(std::string_view name) const {
        const config::Package* own = settings_.find(node_.name);
        if (own == nullptr || !own->variants) own = &settings_.all;
        if (own->variants && own->variants->variant(name) != nullptr &&
            std::ranges::count(package_.defaults, name, &spec::Variant::name) > 0)
            return {"the `variants` setting prefers it", own->variants_origin};
        return {"it is the recipe's default",
                solve::origin_of(graph_.definition(node_, name)->place)};
    }

    const Graph& graph_;
    const Node& node_;
    const solve::Package& package_;
    const config::Packages& settings_;
    std::vector<Cause> demands_;
};

const Node& node_for(const Graph& graph, const Spec& what) {
    solve::check_names(graph.site().catalog(), graph.site().problem().toolchains, what);
    const Node* nearest = graph.find(what.name);
    if (nearest != nullptr && nearest->name != what.name) return *nearest;
    for (const Node* node : graph.nodes()) {
        if (meets(*node, what)) return *node;
    }
    Spec actual;
    for (const spec::Variant& variant : what.variants) {
        const spec::Variant* own = nearest != nullptr ? nearest->variant(variant.name) : nullptr;
        if (own != nullptr) actual.variants.push_back(with_variant("", *own).variants.front());
    }
    if (nearest == nullptr)
        throw Error(what.name + " is not in the graph", "`weft why-not` says why");
    actual.name = nearest->name;
    actual.versions = spec::VersionSet::parse(nearest->version.str());
    throw Error(fmt::format("the graph has {}, not {}", actual.str(), what.str()),
                "`weft why-not` says why");
}

}  // namespace

Account why(const Graph& graph, const Spec& what) {
    const Node& node = node_for(graph, what);
    const Inquirer inquirer(graph, node);
    const bool is_virtual = node.name != what.name;
    const bool is_bare = what == solve::about(what.name);
    Account account{label(node)};
    if (is_bare || is_virtual) trace(graph, node, account);
    if (std::ranges::count(graph.solved(), &node) == 0 && !account.paths.empty()) return account;

    std::vector<Decision>& decisions = account.decisions;
    for (const std::string& name : graph.virtuals(node)) {
        if (is_virtual ? name == what.name : is_bare) decisions.push_back(inquirer.provider(name));
    }
    if (is_virtual) return account;
    if (!graph.is_built(node)) {
        decisions.push_back(inquirer.copy());
        return account;
    }
    if (is_bare || !what.versions.is_any()) decisions.push_back(inquirer.version());
    for (const spec::Variant& own : node.variants) {
        const auto usual = graph.default_of(node, own.name);
        if (is_bare ? usual && usual->values != own.values : what.variant(own.name) != nullptr)
            decisions.push_back(inquirer.variant(own));
    }
    for (const Spec& part : solve::parts_of(what)) {
        if (part.versions.is_any() && part.variants.empty())
            decisions.push_back(inquirer.attribute(part));
    }
    return account;
}

}  // namespace weft::why

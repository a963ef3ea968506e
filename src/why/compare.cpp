#include "why/compare.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "solve/objective.hpp"
#include "solve/request.hpp"

namespace weft::why {
namespace {

using solve::Cost;
using spec::Node;

std::string_view words_for(Cost cost) {
    switch (cost) {
        case Cost::requirement:
            return "goes against a preference";
        case Cost::builds:
            return "means more to build";
        case Cost::duplicates:
        case Cost::build_sets:
            return "takes a second copy of a package";
        case Cost::deprecated:
            return "takes a deprecated version";
        case Cost::root_version:
        case Cost::version:
        case Cost::runtime_version:
        case Cost::edge_versions:
            return "takes an older or less preferred version";
        case Cost::root_variants:
        case Cost::variants:
        case Cost::root_defaults:
        case Cost::defaults:
            return "departs from a default that nothing asks to change";
        case Cost::compilers:
        case Cost::edge_compilers:
            return "takes a less preferred compiler";
        case Cost::foreign_compilers:
            return "reuses what another compiler built";
        case Cost::mixed_compilers:
            return "mixes compilers in one package";
        case Cost::providers:
        case Cost::runtime_providers:
            return "takes a less preferred provider";
        case Cost::os:
            return "takes what was built for another OS";
        case Cost::target_mismatches:
            return "mixes targets";
        default:
            return "takes a less preferred target";
    }
}

// What one node adds to a criterion, each with a measure that grows as it gets worse.
using Flaws = std::map<std::string, long>;

void add_variant_flaws(const Graph& graph, const Node& node, Flaws& flaws) {
    const std::vector<solve::Cause> demands = graph.demands(node);
    for (const spec::Variant& variant : node.variants) {
        const auto usual = graph.default_of(node, variant.name);
        if (!usual || usual->values == variant.values) continue;
        const bool is_asked =
            variant.kind != spec::Variant::Kind::multi &&
            std::ranges::any_of(demands, [&](auto& d) { return asks_for(d, node, variant.name); });
        if (!is_asked) flaws[with_variant(node.name, variant).str()] = 1;
    }
}

void add_rule_flaws(const Graph& graph, const Node& node, Flaws& flaws) {
    std::vector<std::string> owners = graph.virtuals(node);
    owners.push_back(node.name);
    for (const std::string& owner : owners) {
        for (const solve::Rule& rule : graph.package(owner).rules) {
            const spec::Spec& first = *rule.alternatives.front();
            if (rule.kind == solve::Rule::Kind::conflict || !node.satisfies(*rule.when) ||
                meets(node, first))
                continue;
            flaws[(first.name.empty() ? solve::about(node.name, first) : first).str()] = 1;
        }
    }
}

void add_flaws(const Graph& graph, const Node& node, Cost cost, Flaws& flaws) {
    const solve::Package& package = graph.package(node.name);
    const auto version =
        std::ranges::find(package.versions, node.version, &solve::VersionOption::version);
    const std::string_view words = words_for(cost);
    if (cost == Cost::requirement) {
        add_rule_flaws(graph, node, flaws);
    } else if (cost == Cost::builds) {
        if (graph.is_built(node) && !package.is_runtime) flaws[node.name] += 1;
    } else if (words == words_for(Cost::duplicates)) {
        if (graph.find(node.name) != &node) flaws[node.name] += 1;
    } else if (cost == Cost::deprecated) {
        if (version != package.versions.end() && version->deprecated()) flaws[label(node)] = 1;
    } else if (words == words_for(Cost::version)) {
        flaws[label(node)] = version - package.versions.begin();
    } else if (words == words_for(Cost::variants)) {
        add_variant_flaws(graph, node, flaws);
    } else if (words == words_for(Cost::providers) || words == words_for(Cost::compilers)) {
        for (const std::string& name : graph.virtuals(node)) {
            const auto& providers = graph.package(name).providers;
            const auto own = std::ranges::find(providers, &package, &solve::Provider::package);
            if (own != providers.end()) flaws[node.name + " for " + name] = own->rank;
        }
    } else if (cost == Cost::os) {
        flaws[node.name + " os=" + node.arch.os] = 1;
    } else if (words == words_for(Cost::targets) || cost == Cost::target_mismatches) {
        if (node.arch.target != graph.site().targets().front()->name)
            flaws[node.name + " target=" + node.arch.target] = 1;
    } else if (!graph.is_built(node) == (cost == Cost::foreign_compilers)) {
        for (const spec::Dependency& edge : node.dependencies) {
            if (std::ranges::any_of(edge.virtuals, solve::is_language))
                flaws[node.name + " %" + label(*edge.node)] = 1;
        }
    }
}

// `built` picks the nodes that the level counts, if it does not count all.
std::vector<std::string> blame(const Graph& best, const Graph& other, Cost cost,
                               std::optional<bool> built) {
    const bool of_roots = cost >= Cost::root_version && cost <= Cost::root_defaults;
    const auto flaws_of = [&](const Graph& graph, std::string_view name) {
        Flaws flaws;
        for (const Node* node : graph.solved()) {
            if (node->name == name && (!built || graph.is_built(*node) == *built) &&
                (!of_roots || graph.is_root(*node)))
                add_flaws(graph, *node, cost, flaws);
        }
        return flaws;
    };
    const bool is_rank = words_for(cost) == words_for(Cost::version);
    std::vector<std::string> blamed;
    for (const Node* node : other.solved()) {
        Flaws before = flaws_of(best, node->name);
        long worst = 0;
        for (const auto& [text, measure] : before) worst = std::max(worst, measure);
        for (const auto& [text, measure] : flaws_of(other, node->name)) {
            if (measure > (is_rank ? worst : before[text]) && std::ranges::count(blamed, text) == 0)
                blamed.push_back(text);
        }
    }
    return blamed;
}

std::string source_of(const Graph& graph, const Node& node) {
    if (graph.is_built(node)) return "(to build)";
    return node.external ? "(external)" : "/" + node.hash.substr(0, 7) + " (installed)";
}

// What `node` has that `other` has not.
std::string own_side(const Graph& graph, const Node& node, const Graph& others, const Node& other) {
    spec::Spec own;
    for (const spec::Variant& variant : node.variants) {
        const spec::Variant* theirs = other.variant(variant.name);
        if (theirs != nullptr && theirs->values != variant.values &&
            !solve::is_automatic_variant(variant.name))
            own.variants.push_back(with_variant("", variant).variants.front());
    }
    if (node.arch.target != other.arch.target) own.arch.target = node.arch.target;
    std::vector<std::string> words{node.version == other.version ? "" : "@" + node.version.str(),
                                   own.str()};
    const Node* compiler = node.find("c");
    const Node* their_compiler = other.find("c");
    if (compiler != nullptr && their_compiler != nullptr &&
        label(*compiler) != label(*their_compiler))
        words.push_back("%" + label(*compiler));
    if (source_of(graph, node) != source_of(others, other)) words.push_back(source_of(graph, node));
    std::erase(words, "");
    return join(words, " ");
}

const Node* same_package(const Graph& graph, const Node& node) {
    const Node* found = nullptr;
    for (const Node* each : graph.solved()) {
        if (each->name == node.name && (found == nullptr || each->version == node.version))
            found = each;
    }
    return found;
}

}  // namespace

std::optional<Loss> loss_of(const Graph& best, const Graph& other) {
    std::optional<std::tuple<std::size_t, Cost, std::optional<bool>>> first;
    const auto& ours = best.solution().criteria;
    const auto& theirs = other.solution().criteria;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        const auto cost = static_cast<Cost>(i);
        const auto differs = [&](bool built) {
            const std::size_t level = level_of(cost, built);
            if (first && std::get<0>(*first) < level) return;
            first = {level, cost, is_counted_twice(cost) ? std::optional(built) : std::nullopt};
        };
        if (ours[i].built != theirs[i].built) differs(true);
        if (ours[i].reused != theirs[i].reused) differs(false);
    }
    const auto& lacking = other.solution().not_at_hand;
    if (ours.front().built >= theirs.front().built &&
        lacking.size() > best.solution().not_at_hand.size()) {
        const solve::Baseline baseline(best.solution());
        Loss loss{name_of(Cost::not_at_hand), "needs a source that is not at hand"};
        for (const spec::NodePtr& node : lacking) {
            if (!baseline.lacks(node->name, node->version)) loss.blamed.push_back(label(*node));
        }
        return loss;
    }
    if (!first) return std::nullopt;
    const auto [level, cost, built] = *first;
    return Loss{name_of(cost), words_for(cost), blame(best, other, cost, built)};
}

std::vector<Difference> differences(const Graph& best, const Graph& other) {
    std::vector<Difference> all;
    // Runtimes follow from the compilers, and come and go with the builds.
    const auto counts = [&](const Node& node) {
        return !best.package(node.name).is_runtime && node.name != solve::wrapper_package;
    };
    for (const Node* node : other.solved()) {
        if (!counts(*node)) continue;
        const Node* old = same_package(best, *node);
        if (old == nullptr) {
            all.push_back({node->name, "", "@" + node->version.str()});
        } else if (std::string after = own_side(other, *node, best, *old); !after.empty()) {
            all.push_back({node->name, own_side(best, *old, other, *node), std::move(after)});
        }
    }
    for (const Node* node : best.solved()) {
        if (counts(*node) && same_package(other, *node) == nullptr)
            all.push_back({node->name, "@" + node->version.str(), ""});
    }
    return all;
}

}  // namespace weft::why

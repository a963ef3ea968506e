#include "why/why_not.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solve/request.hpp"

namespace weft::why {
namespace {

using spec::Node;
using spec::Spec;

constexpr std::size_t most_rivals = 4;

std::size_t patience_for(const Graph& graph, Effort effort) {
    constexpr std::size_t brief = 100'000;
    constexpr std::size_t full = 4'000'000;
    return 3 * graph.solution().effort.work + (effort == Effort::brief ? brief : full);
}

Verdict ruled_out(std::string choice, std::string reason) {
    return {.choice = std::move(choice), .causes = {{.verb = std::move(reason)}}};
}

// The directives in the graph that would bring `name` in, if their conditions held.
std::vector<Remark> closed_doors(const Graph& graph, std::string_view name) {
    std::vector<Remark> doors;
    const auto leads_there = [&](std::string_view needed) {
        return needed == name ||
               std::ranges::count(graph.site().catalog().providers(needed), name) > 0;
    };
    for (const Node* node : graph.solved()) {
        const solve::Package& package = graph.package(node->name);
        if (package.recipe == nullptr) continue;
        const recipe::SpecTable& specs = package.recipe->specs;
        for (const recipe::DependencyDef& directive : package.recipe->dependencies) {
            const Spec& when = specs[directive.when];
            if (!leads_there(specs[directive.spec].name) ||
                !when.versions.contains(node->version) ||
                graph.site().types_of(package, directive) == 0 || node->satisfies(when))
                continue;
            doors.push_back({fmt::format("{} would need {} with {}", node->name,
                                         specs[directive.spec].name, when.str()),
                             solve::origin_of(directive.place)});
            break;
        }
        if (doors.size() == most_rivals) break;
    }
    return doors;
}

Verdict solve_supposing(const Graph& graph, const solve::Supposition& supposed, Effort effort) {
    solve::Problem problem = graph.site().problem();
    problem.supposed = supposed;
    problem.patience = patience_for(graph, effort);
    problem.commit_of = nullptr;
    solve::Solution solution = solve::solve(problem);

    Verdict verdict{.choice = supposed.spec.str()};
    if (!supposed.provides.empty()) verdict.choice += " for " + supposed.provides;
    if (solution.gave_up) {
        verdict.outcome = Verdict::Outcome::gave_up;
    } else if (solution.roots.empty()) {
        verdict.causes = std::move(solution.causes);
        std::erase_if(verdict.causes, [](const solve::Cause& cause) {
            return cause.kind == solve::Cause::Kind::supposition;
        });
        if (verdict.causes.empty())
            verdict.causes = {
                {.verb = "this machine and the concretizer's settings do not allow it"}};
    } else {
        const Graph other(graph.site(), solution);
        verdict.loss = loss_of(graph, other);
        verdict.outcome = verdict.loss ? Verdict::Outcome::loses : Verdict::Outcome::tie;
        verdict.changes = differences(graph, other);
    }
    return verdict;
}

// A virtual for which the graph has another provider than `package`; else empty.
std::string contested_virtual(const Graph& graph, const solve::Package& package) {
    if (package.recipe == nullptr) return {};
    for (const Node* node : graph.nodes()) {
        if (node->name == package.name) continue;
        for (const std::string& name : graph.virtuals(*node)) {
            if (solve::can_provide(*package.recipe, name)) return name;
        }
    }
    return {};
}

std::vector<spec::NodePtr> copies_of(const Graph& graph, const std::string& name) {
    std::vector<spec::NodePtr> copies = graph.site().externals().named(name);
    for (const spec::NodePtr& node : graph.site().problem().installed(name)) {
        if (!node->external) copies.push_back(node);
    }
    return copies;
}

std::vector<Verdict> try_rivals(const Graph& graph, const Node& node) {
    std::vector<Verdict> verdicts;
    const spec::Version* newest = &node.version;
    for (const solve::VersionOption& option : graph.package(node.name).versions) {
        const spec::Version& version = option.version;
        if (option.buildable && !version.is_develop() && !version.is_prerelease() &&
            version > *newest)
            newest = &version;
    }
    if (newest != &node.version) {
        const Spec newer{.name = node.name, .versions = spec::VersionSet(*newest)};
        verdicts.push_back(try_out(graph, {newer}, Effort::full));
    }
    for (const spec::NodePtr& copy : closest_first(graph, node, copies_of(graph, node.name))) {
        if (copy->hash != node.hash && verdicts.size() <= most_rivals)
            verdicts.push_back(try_copy(graph, *copy, Effort::full));
    }
    return verdicts;
}

std::vector<Verdict> try_providers(const Graph& graph, const solve::Package& virt,
                                   const Node& chosen) {
    std::vector<Verdict> verdicts;
    for (const solve::Provider& provider : virt.providers) {
        if (provider.package->name == chosen.name || verdicts.size() == most_rivals) continue;
        // Of the unlisted, only those that are at hand are worth a solve.
        if (provider.rank < solve::unlisted_rank || virt.providers.size() <= most_rivals ||
            !graph.site().candidates(*provider.package).empty())
            verdicts.push_back(
                try_out(graph, {solve::about(provider.package->name), virt.name}, Effort::full));
    }
    return verdicts;
}

}  // namespace

Verdict try_out(const Graph& graph, const solve::Supposition& supposed, Effort effort) {
    const std::string& name = supposed.spec.name;
    const Node* node = graph.find(name);
    if (node == nullptr && !graph.site().is_reachable(graph.package(name), spec::dep::all)) {
        return ruled_out(supposed.spec.str(),
                         fmt::format("nothing that {} can depend on depends on {}",
                                     graph.site().roots().front().name, name));
    }
    Verdict verdict = solve_supposing(graph, supposed, effort);
    // A version that was asked for exactly reads better as users write it.
    if (const auto mark = verdict.choice.find("@="); mark != std::string::npos)
        verdict.choice.erase(mark + 1, 1);
    if (verdict.outcome == Verdict::Outcome::impossible) return verdict;
    if (node == nullptr) {
        if (supposed.provides.empty()) verdict.obstacles = closed_doors(graph, name);
    } else if (node->name == name) {
        if (const auto obstacle = obstacle_to_change(graph, *node, supposed.spec))
            verdict.obstacles = {obstacle->remark};
    }
    return verdict;
}

Verdict try_copy(const Graph& graph, const Node& copy, Effort effort) {
    solve::Site& site = graph.site();
    solve::Package& package = graph.package(copy.name);
    if (std::ranges::count(site.candidates(package), copy.hash, &Node::hash) == 0) {
        return ruled_out(copy_label(copy),
                         site.can_run(copy)
                             ? "--fresh, --reuse-deps or the `reuse` setting leaves it out"
                             : fmt::format("it is for {} on {}, which does not run here",
                                           copy.arch.target, copy.arch.os));
    }
    const Node* node = graph.find(copy.name);
    Verdict verdict = solve_supposing(graph,
                                      {{.name = copy.name, .hash = copy.hash},
                                       node == nullptr ? contested_virtual(graph, package) : ""},
                                      effort);
    verdict.choice = copy_label(copy);
    if (node == nullptr) return verdict;
    if (const auto obstacle = obstacle_to_copy(graph, *node, copy))
        verdict.obstacles = {obstacle->remark};
    return verdict;
}

std::vector<Verdict> why_not(const Graph& graph, const Spec& what) {
    solve::check_names(graph.site().catalog(), graph.site().problem().toolchains, what);
    const solve::Package& package = graph.package(what.name);
    const Node* node = graph.find(what.name);
    const bool is_bare = what == solve::about(what.name);
    if (node != nullptr && is_bare) {
        auto verdicts =
            package.is_virtual ? try_providers(graph, package, *node) : try_rivals(graph, *node);
        if (!verdicts.empty()) return verdicts;
    }
    if (node != nullptr && (package.is_virtual ? is_bare : meets(*node, what))) {
        throw Error(is_bare ? fmt::format("the graph has {}, and nothing newer or at hand was "
                                          "passed over",
                                          label(*node))
                            : fmt::format("the graph does have {}", what.str()),
                    "`weft why` says why");
    }
    if (!what.hash.empty()) {
        for (const spec::NodePtr& copy : copies_of(graph, what.name)) {
            if (copy->hash.starts_with(what.hash)) return {try_copy(graph, *copy, Effort::full)};
        }
        throw Error("no install or external matches " + what.str(), "`weft find -l` lists hashes");
    }
    return {try_out(graph, {what, node == nullptr ? contested_virtual(graph, package) : ""},
                    Effort::full)};
}

}  // namespace weft::why

#include "cli/solving/solver.hpp"

#include <algorithm>
#include <numeric>

#include "base/memory.hpp"
#include "base/terminal.hpp"
#include "cache/catalog.hpp"
#include "cli/context/compilers.hpp"
#include "cli/context/external_modules.hpp"
#include "cli/context/host_libraries.hpp"
#include "cli/installs/doctoring.hpp"
#include "cli/installs/installed.hpp"
#include "cli/output/explanation.hpp"
#include "cli/solving/at_hand.hpp"
#include "cli/solving/commits.hpp"
#include "cli/solving/slips.hpp"
#include "config/settings.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

// To learn that some roots do not go together is not worth more than a few seconds.
constexpr std::size_t round_patience = 20'000'000;

std::optional<host::Libc> libc_of_node(Context& context, const spec::Node& compiler) {
    if (compiler.external) {
        return libc_of(*compiler.external, context.settings().misc_cache,
                       [&] { return variables_of_modules(context, compiler); });
    }
    const spec::Node* libc = compiler.find("libc");
    if (libc == nullptr || !libc->external) return std::nullopt;
    return host::Libc{libc->name, libc->version.str(), libc->external->prefix};
}

}  // namespace

Solver::Solver(Context& context, const SolveOptions& options)
    : context_(context),
      json_(options.json),
      store_(&context.store()),
      concretizer_(context.concretizer()),
      problem_{
          .catalog = context.unchecked_index(),
          .packages = context.packages(),
          .concretizer = concretizer_,
          .toolchains = context.toolchains(),
          .host = context.host(),
          .libc_of = std::bind_front(libc_of_node, std::ref(context)),
          .installed = [this](std::string_view name) { return installed(name); },
          .cached = [this](std::string_view name) { return catalog().named(name); },
          .search_host = std::bind_front(search_host, std::ref(context)),
          .commit_of =
              std::bind_front(look_up_commit, context.offline(), std::cref(context.packages())),
      },
      fitting_(context, options.fit) {
    prefer_huge_pages();
    concretizer_.reuse = options.reuse.value_or(concretizer_.reuse);
    concretizer_.allow_deprecated = concretizer_.allow_deprecated || options.deprecated;
    if (concretizer_.prefer_at_hand || options.at_hand)
        problem_.is_at_hand = sources_at_hand(context);
    // Now, so that forked solvers do not each ask the mirrors.
    if (concretizer_.reuse != config::Concretizer::Reuse::none && concretizer_.from_caches.is_used)
        context.catalog();
    if (!options.tests.empty())
        problem_.tests = options.tests == "all" ? solve::Tests::all : solve::Tests::roots;
}

const std::vector<spec::NodePtr>& Solver::installed(std::string_view name) {
    const auto [entry, is_new] = installed_.try_emplace(std::string(name));
    if (!is_new) return entry->second;
    entry->second = store_->installed(name);
    if (const auto locked = locked_.find(name); locked != locked_.end())
        entry->second.insert(entry->second.begin(), locked->second.begin(), locked->second.end());
    return entry->second;
}

const cache::Catalog& Solver::catalog() const {
    return (own_context_ ? *own_context_ : context_).catalog();
}

void Solver::count_as_installed(const std::vector<spec::NodePtr>& roots) {
    for (const spec::NodePtr& node : spec::postorder(roots)) locked_[node->name].push_back(node);
    installed_.clear();
}

void Solver::reconnect() {
    own_context_ = std::make_unique<Context>(context_.options());
    store_ = &own_context_->store();
}

void Solver::resolve_hashes(spec::Spec& spec) const {
    if (!spec.hash.empty()) {
        spec::Spec own = spec;
        own.edges.clear();
        std::vector<store::Install> cached;
        if (store_->matching(own).empty()) {
            for (spec::NodePtr& each : catalog().with_hash(own.hash)) {
                if (each->satisfies(own)) cached.push_back({std::move(each)});
            }
        }
        const spec::NodePtr node =
            (cached.empty() ? one_install(*store_, own) : only_install(cached, own, {})).node;
        spec.name = node->name;
        spec.hash = node->hash;
    }
    for (spec::Edge& edge : spec.edges) resolve_hashes(edge.spec);
}

solve::Solution Solver::attempt(std::vector<spec::Spec> roots, std::vector<Origin> origins) {
    problem_.roots = std::move(roots);
    problem_.origins = std::move(origins);
    solve::Solution solution = fitting_.solve(problem_);
    for (const spec::NodePtr& node : solution.not_at_hand) note_not_at_hand(*node);
    return solution;
}

std::vector<spec::NodePtr> Solver::not_at_hand(const std::vector<spec::NodePtr>& roots) const {
    if (not_at_hand_.empty()) return {};
    std::vector<spec::NodePtr> nodes = spec::postorder(roots);
    std::erase_if(nodes, [&](const spec::NodePtr& node) {
        return !not_at_hand_.contains(node->hash) || store_->has(*node) || catalog().lists(*node);
    });
    return nodes;
}

solve::Solution Solver::insist(std::vector<spec::Spec> roots, std::vector<Origin> origins) {
    problem_.explains = true;
    problem_.patience = 0;
    solve::Solution solution = attempt(std::move(roots), std::move(origins));
    if (!solution.roots.empty()) return solution;
    warn_of_slips(context_, {});
    throw refusal(problem_, solution.causes, json_);
}

// Takes in all of `candidates` if they go with the members so far, and else tries each half.
void Solver::join_round(const std::vector<spec::Spec>& roots,
                        std::span<const std::size_t> candidates, std::vector<std::size_t>& members,
                        solve::Solution& best) {
    if (candidates.empty()) return;
    std::vector<spec::Spec> together;
    for (const auto& group : {std::span<const std::size_t>(members), candidates}) {
        for (const std::size_t i : group) together.push_back(roots[i]);
    }
    const bool is_plainly_futile = std::ranges::any_of(together, [&](const spec::Spec& one) {
        return std::ranges::any_of(together, [&](const spec::Spec& other) {
            return one.name == other.name && !one.intersects(other);
        });
    });
    problem_.explains = false;
    problem_.patience = together.size() > 1 ? round_patience : 0;
    if (solve::Solution solution = is_plainly_futile ? solve::Solution() : attempt(together);
        !solution.roots.empty()) {
        members.insert(members.end(), candidates.begin(), candidates.end());
        best = std::move(solution);
    } else if (candidates.size() > 1) {
        join_round(roots, candidates.first(candidates.size() / 2), members, best);
        join_round(roots, candidates.subspan(candidates.size() / 2), members, best);
    }
}

// Each round solves together as many as it can, and later rounds may reuse what it chose.
std::vector<spec::NodePtr> Solver::in_rounds(const std::vector<spec::Spec>& roots,
                                             const std::vector<Origin>& origins) {
    std::vector<spec::NodePtr> nodes(roots.size());
    std::vector<std::size_t> left(roots.size());
    std::iota(left.begin(), left.end(), 0);
    while (!left.empty()) {
        std::vector<std::size_t> members;
        solve::Solution best;
        join_round(roots, left, members, best);
        if (members.empty()) {
            members = {left.front()};
            best = insist({roots[left.front()]},
                          origins.empty() ? origins : std::vector{origins[left.front()]});
        }
        for (std::size_t i = 0; i < members.size(); ++i) nodes[members[i]] = best.roots[i];
        std::erase_if(left, [&](std::size_t i) { return nodes[i] != nullptr; });
        std::ranges::copy(spec::postorder(best.roots), std::back_inserter(problem_.offered));
    }
    return nodes;
}

void Solver::review(const std::vector<spec::NodePtr>& roots) {
    warn_of_slips(context_, roots);
    for (const spec::NodePtr& node : not_at_hand(roots))
        warn(node->name + '@' + node->version.str() + " needs a source that is not at hand");
    fitting_.report(roots);
    warn_of_mismatches(context_, roots);
}

}  // namespace weft::cli

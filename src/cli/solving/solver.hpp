// The solver with its circumstances: the settings, the store and the host, put together once for
// any number of requests.
#pragma once

#include <map>
#include <set>
#include <span>

#include "cli/solving/fitting.hpp"
#include "cli/solving/solving.hpp"
#include "store/store.hpp"

namespace weft::cli {

class Solver {
public:
    Solver(Context& context, const SolveOptions& options);
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;

    // As it was last solved.
    [[nodiscard]] solve::Problem& problem() { return problem_; }

    // Lets `roots` and all below them count as installs.
    void count_as_installed(const std::vector<spec::NodePtr>& roots);
    // A connection to the store's index must not cross a fork.
    void reconnect();
    // Gives each `/abc` its package's name and its whole hash.
    void resolve_hashes(spec::Spec& spec) const;

    // One graph. It has no roots if there is none.
    solve::Solution attempt(std::vector<spec::Spec> roots, std::vector<Origin> origins = {});
    // The same, but throws an Error that explains why there is none.
    solve::Solution insist(std::vector<spec::Spec> roots, std::vector<Origin> origins = {});
    // `unify: when_possible`. Gives a node for each root.
    std::vector<spec::NodePtr> in_rounds(const std::vector<spec::Spec>& roots,
                                         const std::vector<Origin>& origins = {});

    // The nodes at or below `roots` that some solve would build from a source not at hand.
    [[nodiscard]] std::vector<spec::NodePtr> not_at_hand(
        const std::vector<spec::NodePtr>& roots) const;
    void note_not_at_hand(const spec::Node& node) { not_at_hand_.insert(node.hash); }

    // Warns of what is amiss in the answers as a whole.
    void review(const std::vector<spec::NodePtr>& roots);

private:
    using ByName = std::map<std::string, std::vector<spec::NodePtr>, std::less<>>;

    const std::vector<spec::NodePtr>& installed(std::string_view name);
    [[nodiscard]] const cache::Catalog& catalog() const;
    void join_round(const std::vector<spec::Spec>& roots, std::span<const std::size_t> candidates,
                    std::vector<std::size_t>& members, solve::Solution& best);

    Context& context_;
    std::unique_ptr<Context> own_context_;  // after reconnect()
    bool json_;
    const store::Store* store_;
    config::Concretizer concretizer_;
    std::set<std::string> not_at_hand_;  // hashes, from every solve so far
    ByName locked_;
    ByName installed_;  // with `locked_`, for each name that was asked about
    solve::Problem problem_;
    Fitting fitting_;
};

}  // namespace weft::cli

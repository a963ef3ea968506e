// The facts of one solve, with no SAT in them: what may be chosen, and how the choices rank.
//
// The encoder and the checker both read them here. Everything is worked out on first use, since a
// solve touches few of the packages that it could.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include <set>
#include "solve/at_hand.hpp"
#include "solve/externals.hpp"
#include "solve/namespaces.hpp"
#include "solve/package.hpp"
#include "solve/solve.hpp"
#include "spec/target.hpp"

namespace weft::solve {

class Site {
public:
    explicit Site(const Problem& problem, const Baseline* baseline = nullptr);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const Baseline* baseline() const { return baseline_; }  // of a second solve
    [[nodiscard]] const recipe::Catalog& catalog() const { return catalog_; }
    [[nodiscard]] const std::vector<spec::Spec>& roots() const { return roots_; }
    [[nodiscard]] bool is_root(std::string_view name) const;
    [[nodiscard]] bool is_requested(std::string_view name) const {
        return requested_.contains(name);
    }
    // The types of a directive that count in this solve; none if it is to be passed over.
    [[nodiscard]] spec::DepTypes types_of(const Package& package,
                                          const recipe::DependencyDef& directive) const;

    Package& package(std::string_view name);  // cheap: reads no recipe
    Package& load(Package& package);

    // The externals and installs that could stand in for a build. In site_reuse.cpp.
    const std::vector<spec::NodePtr>& candidates(Package& package);
    [[nodiscard]] bool can_run(const spec::Node& node) const;
    // Whether a reused node leaves this dependency out of the graph that is solved.
    bool is_trimmed(const spec::Dependency& dependency);
    Externals& externals() { return externals_; }

    // In site_compilers.cpp.
    [[nodiscard]] const std::vector<spec::NodePtr>& compilers() const { return compilers_; }
    [[nodiscard]] const std::deque<recipe::RuntimeRule>& runtime_rules() const {
        return runtime_rules_;
    }
    [[nodiscard]] const std::vector<const spec::Target*>& targets() const { return targets_; }
    // For each target, whether `compiler` can tune for it.
    const std::vector<bool>& supported_targets(const spec::Node& compiler);
    [[nodiscard]] const std::vector<std::string_view>& oses() const { return oses_; }

    // Whether the roots could lead to `package` by dependencies of these types, and the packages
    // that could be the last step. Conditions are ignored. In site_graph.cpp.
    bool is_reachable(const Package& package, spec::DepTypes types);
    std::vector<Package*> dependents(const Package& package, spec::DepTypes types);

    const spec::Spec& keep(spec::Spec spec) { return kept_.emplace_back(std::move(spec)); }
    std::vector<std::string>& warnings() { return warnings_; }
    std::vector<spec::NodePtr>& not_at_hand() { return not_at_hand_; }  // once extracted

private:
    void read_request();
    void read_settings();

    void load_virtual(Package& package);
    void load_recipe(Package& package);
    std::optional<Ban> why_not_buildable(const Package& package) const;
    void rank_versions(Package& package);
    void choose_defaults(Package& package);
    void gather_rules(Package& package);
    void add_configured_rule(Package& package, const config::Requirement& setting, bool for_all);
    const spec::Spec& where_compiled(const spec::Spec& written);
    bool applies_to(const spec::Spec& spec, const Package& package) const;

    void pin(const spec::Spec& wanted);
    void pin_with_dependencies(const spec::NodePtr& node);
    bool may_reuse(const spec::Node& node, const Package& package,
                   const config::Concretizer::ReuseSource& source);

    void find_compilers();
    [[nodiscard]] bool has_compiler_for(std::string_view language) const;
    void add_runtime_rules(const spec::Node& compiler, const std::optional<host::Libc>& libc);
    void list_targets();
    void rank_targets();

    using Dependents = std::unordered_map<const Package*, std::vector<Package*>>;
    std::vector<std::string_view> dependency_names(Package& package, spec::DepTypes types);
    const Dependents& map_dependents(spec::DepTypes types);

    const spec::Spec& expanded(const spec::Spec& written);

    const Problem& problem_;
    const Baseline* baseline_;
    PickedRecipes catalog_;
    std::vector<spec::Spec> roots_;
    // Each package consults these, and an environment may have thousands of plain roots.
    std::vector<const spec::Spec*> roots_with_wishes_;  // variants or edges
    std::set<std::string_view> root_names_;
    Externals externals_;

    std::deque<Package> packages_;
    std::unordered_map<std::string_view, Package*> by_name_;
    std::vector<std::string_view> build_tools_, compiler_names_;

    std::multimap<std::string_view, const spec::Spec*> requested_;   // each node of the request
    std::multimap<std::string_view, const spec::Spec*> configured_;  // of each `require`, by name
    std::multimap<std::string_view, spec::NodePtr> pinned_;   // reusable whatever the settings say
    std::multimap<std::string_view, spec::NodePtr> offered_;  // the same, but for runtimes
    std::map<const spec::Spec*, const spec::Spec*> expanded_, where_compiled_;

    std::vector<spec::NodePtr> compilers_;
    std::vector<host::Libc> libcs_;
    std::deque<recipe::RuntimeRule> runtime_rules_;
    std::vector<const spec::Target*> targets_;  // best first
    std::unordered_map<const spec::Node*, std::vector<bool>> supported_targets_;
    std::vector<std::string_view> oses_;  // that nodes can be built for, best first

    std::map<spec::DepTypes, Dependents> dependents_;
    std::deque<spec::Spec> kept_;
    std::vector<std::string> warnings_;
    std::vector<spec::NodePtr> not_at_hand_;
};

}  // namespace weft::solve

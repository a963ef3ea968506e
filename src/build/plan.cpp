#include "build/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "base/error.hpp"
#include "store/store.hpp"

namespace weft::build {
namespace {

class Planner {
public:
    Planner(const std::function<bool(const spec::Node&)>& is_installed, const Cached& cached)
        : is_installed_(is_installed), cached_(cached) {}

    std::size_t add(const spec::NodePtr& node) {
        if (const auto known = positions_.find(node->hash); known != positions_.end()) {
            return known->second;
        }
        Step step{.node = node, .action = action_for(*node)};
        step.needs = add_dependencies(*node, cached_.with_build_dependencies
                                                 ? step.fills_prefix()
                                                 : step.action == Step::Action::build);
        plan.push_back(std::move(step));
        return positions_[node->hash] = plan.size() - 1;
    }

    std::vector<std::size_t> add_dependencies(const spec::Node& node, bool to_build) {
        const spec::DepTypes wanted = to_build ? spec::dep::all : spec::dep::link | spec::dep::run;
        std::vector<std::size_t> needs;
        for (const auto& edge : node.dependencies) {
            if ((edge.types & wanted) != 0) needs.push_back(add(edge.node));
        }
        return needs;
    }

    Plan plan;

private:
    [[nodiscard]] Step::Action action_for(const spec::Node& node) const {
        if (is_installed_(node)) return Step::Action::keep;
        if (node.external) return Step::Action::record;
        return cached_.has && cached_.has(node) ? Step::Action::unpack : Step::Action::build;
    }

    const std::function<bool(const spec::Node&)>& is_installed_;
    const Cached& cached_;
    std::unordered_map<std::string_view, std::size_t> positions_;
};

}  // namespace

Plan make_plan(const std::vector<spec::NodePtr>& roots,
               const std::function<bool(const spec::Node&)>& is_installed, Scope scope,
               const Cached& cached) {
    Planner planner(is_installed, cached);
    for (const auto& root : roots) {
        if (scope == Scope::dependencies) {
            planner.add_dependencies(*root, true);
        } else {
            const auto position = planner.add(root);
            planner.plan[position].is_explicit = true;
        }
    }
    for (const auto& step : planner.plan) {
        if (scope == Scope::packages && step.fills_prefix() && !step.is_explicit) {
            throw Error(fmt::format("the dependency {}@{} is not installed", step.node->name,
                                    step.node->version.str()),
                        "install with `--only dependencies` first, or without `--only`");
        }
    }
    return std::move(planner.plan);
}

std::vector<std::string> missing_dependencies(const spec::NodePtr& node,
                                              const store::Store& store) {
    std::vector<std::string> names;
    const auto is_installed = [&](const spec::Node& each) { return store.has(each); };
    for (const Step& step : make_plan({node}, is_installed, Scope::dependencies)) {
        if (step.action == Step::Action::build) names.push_back(step.node->name);
    }
    return names;
}

}  // namespace weft::build

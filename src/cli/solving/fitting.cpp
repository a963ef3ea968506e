#include "cli/solving/fitting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "config/scopes.hpp"
#include "doctor/machine.hpp"
#include "solve/namespaces.hpp"
#include "solve/request.hpp"

namespace weft::cli {
namespace {

std::vector<std::filesystem::path> rule_files(Context& context) {
    std::vector files{context.layout().share() / "doctor/fit.yaml"};
    for (const config::Scope& scope : context.scopes().list) {
        if (!scope.folder.empty()) files.push_back(scope.folder / "fit.yaml");
    }
    return files;
}

// Why the recipe can never be `wanted`, if it cannot.
std::optional<Error> refusal_of(const recipe::Catalog& catalog, const spec::Spec& wanted) {
    const recipe::Recipe* recipe = catalog.find(wanted.name);
    if (recipe == nullptr) return Error("it has no recipe");
    for (const spec::Variant& variant : wanted.variants) {
        if (auto error = solve::variant_error(catalog, *recipe, variant)) return error;
    }
    return std::nullopt;
}

}  // namespace

Fitting::Fitting(Context& context, const std::optional<std::string>& file)
    : is_asked_for_(file.has_value()), rules_(rule_files(context)), target_(context.host().target) {
    if (!file) return;
    if (file->empty()) {
        wishes_ = rules_.wishes(host::Hardware::detect());
        return;
    }
    const auto machine = doctor::Machine::read(*file);
    wishes_ = rules_.wishes(machine.hardware);
    // Builds run what they compile, so that must work here too.
    target_ = doctor::common_target(target_, machine.host.target);
}

std::vector<config::Requirement> Fitting::requirements(const recipe::Catalog& catalog,
                                                       Reasons& given_up) const {
    std::vector<config::Requirement> all;
    for (const doctor::Wish& wish : wishes_) {
        config::Requirement requirement = wish.requirement;
        if (given_up.contains(requirement.origin.str())) continue;
        std::string why;
        std::erase_if(requirement.alternatives, [&](const spec::Spec& each) {
            const auto error = each.name.empty() ? std::nullopt : refusal_of(catalog, each);
            if (error) why = error->what();
            return error.has_value();
        });
        if (requirement.alternatives.empty()) {
            given_up[requirement.origin.str()] = why;
        } else {
            all.push_back(std::move(requirement));
        }
    }
    return all;
}

solve::Solution Fitting::solve_giving_way(solve::Problem problem, const recipe::Catalog& catalog,
                                          Reasons& given_up, std::string_view only) const {
    while (true) {
        problem.fitted = requirements(catalog, given_up);
        std::erase_if(problem.fitted, [&](const config::Requirement& each) {
            const std::string& name = each.alternatives[0].name;
            return !only.empty() && !name.empty() && name != only;
        });
        solve::Solution solution = solve::solve(problem);
        const auto is_blamed = [&](const config::Requirement& each) {
            return !each.origin.file.empty() &&
                   std::ranges::any_of(solution.causes, [&](const solve::Cause& cause) {
                       return cause.origin.file == each.origin.file;
                   });
        };
        // Refinements stand after what they refine, so they go first.
        const auto blamed = std::find_if(problem.fitted.rbegin(), problem.fitted.rend(), is_blamed);
        if (blamed == problem.fitted.rend()) return solution;
        std::vector<std::string> why;
        for (const solve::Cause& cause : solution.causes) {
            if (!cause.origin.file.empty() && cause.origin.file != blamed->origin.file)
                why.push_back(cause.text());
        }
        given_up[blamed->origin.str()] = why.empty() ? "it has no solution" : join(why, "; ");
    }
}

solve::Solution Fitting::solve(solve::Problem& problem) {
    if (!is_asked_for_) return solve::solve(problem);
    problem.host.target = target_;
    const solve::PickedRecipes recipes(problem);
    Reasons given_up;
    // Each package alone first. Else the solver would escape a wish that cannot be met by leaving
    // its package out, and take libfabric because UCX lacks gdrcopy.
    std::set<std::string_view> tried;
    for (const doctor::Wish& wish : wishes_) {
        if (wish.package().empty() || !tried.insert(wish.package()).second) continue;
        const recipe::Recipe* recipe = recipes.find(wish.package());
        if (recipe == nullptr || recipe->versions.empty()) continue;
        solve::Problem alone = problem;
        alone.roots = {{.name = wish.package(), .repo = std::string(recipe->repo)}};
        alone.commit_of = nullptr;
        solve_giving_way(alone, recipes, given_up, wish.package());
    }
    solve::Solution solution = solve_giving_way(problem, recipes, given_up);
    problem.fitted = requirements(recipes, given_up);
    given_up_.merge(given_up);
    return solution;
}

void Fitting::report_on(const spec::Node& node) const {
    spec::Spec fitted{.name = node.name};
    for (const doctor::Wish& wish : wishes_) {
        const auto& alternatives = wish.requirement.alternatives;
        if (!wish.package().empty() && wish.package() != node.name) continue;
        const auto met = std::ranges::find_if(
            alternatives, [&](const spec::Spec& each) { return node.satisfies(each); });
        const auto why = given_up_.find(wish.requirement.origin.str());
        if (met != alternatives.end()) {
            fitted.constrain(*met);
        } else if (why != given_up_.end()) {
            warn(fmt::format("--fit does without {}: {}", alternatives[0].str(), why->second));
        } else if (!is_asked_for_ && !wish.device.empty() && !node.external) {
            warn(fmt::format("{} leaves {} unused; --fit asks for {}", node.name, wish.device,
                             alternatives[0].str()));
        }
    }
    if (is_asked_for_ && !fitted.variants.empty()) info("Fitted: " + fitted.str());
}

void Fitting::report(const std::vector<spec::NodePtr>& roots) {
    auto nodes = spec::postorder(roots, spec::dep::link | spec::dep::run);
    if (!is_asked_for_) {
        // Most graphs have no such library, and need not pay for a walk through sysfs.
        std::erase_if(nodes,
                      [&](const spec::NodePtr& node) { return !rules_.speak_of(node->name); });
        if (!nodes.empty()) wishes_ = rules_.wishes(host::Hardware::detect());
    } else if (wishes_.empty()) {
        info("The machine has no adapter, GPU or scheduler to fit to");
    }
    std::ranges::reverse(nodes);
    for (const spec::NodePtr& node : nodes) report_on(*node);
}

}  // namespace weft::cli

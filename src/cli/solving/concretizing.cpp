#include "cli/solving/concretizing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/output/explanation.hpp"
#include "cli/output/why.hpp"
#include "cli/solving/apart.hpp"
#include "config/section.hpp"
#include "config/settings.hpp"
#include "config/when.hpp"
#include "env/develop.hpp"
#include "env/environment.hpp"
#include "recipe/index.hpp"
#include "solve/advice.hpp"

namespace weft::cli {
namespace {

// A preference for `all` can lose in hundreds of packages, and each reason may take a solve.
constexpr std::size_t most_remarks = 10;

class GroupSolver {
public:
    GroupSolver(Context& context, const SolveOptions& options)
        : context_(context), solver_(context, options) {}

    // What the groups that it needs link to or run is there to be reused, whatever the settings
    // say.
    void build_on(const std::vector<spec::NodePtr>& roots) {
        solver_.problem().offered = spec::postorder(roots, spec::dep::link | spec::dep::run);
    }

    // Fills in the nodes that `roots` lack.
    void complete(std::vector<env::Root>& roots, const env::Group& group) {
        std::vector<spec::NodePtr> kept;
        std::vector<spec::Spec> specs;
        std::vector<Origin> origins;
        for (std::size_t i = 0; i < roots.size(); ++i) {
            if (roots[i].node) {
                kept.push_back(roots[i].node);
                continue;
            }
            solver_.resolve_hashes(specs.emplace_back(roots[i].wanted));
            origins.push_back(group.specs[i].origin);
        }
        solver_.count_as_installed(kept);

        const config::Concretizer& settings = solver_.problem().concretizer;
        std::vector<spec::NodePtr> nodes = settings.unify || settings.unify_when_possible
                                               ? together(specs, origins, kept)
                                               : apart(specs, origins);
        nodes.resize(specs.size());
        for (auto node = nodes.begin(); env::Root & root : roots) {
            if (!root.node) root.node = *node++;
        }
        say_remarks();
        solver_.review(nodes);
    }

private:
    std::vector<spec::NodePtr> together(std::vector<spec::Spec> specs, std::vector<Origin> origins,
                                        const std::vector<spec::NodePtr>& kept) {
        for (const spec::NodePtr& node : kept) {
            specs.push_back({.name = node->name, .hash = node->hash});
            origins.push_back({solve::locked_label});
        }
        if (solver_.problem().concretizer.unify_when_possible)
            return solver_.in_rounds(specs, origins);
        const solve::Solution solution = solver_.insist(std::move(specs), std::move(origins));
        remarks_ = remarks_on(solution);
        return solution.roots;
    }

    std::vector<spec::NodePtr> apart(const std::vector<spec::Spec>& specs,
                                     const std::vector<Origin>& origins) {
        SolvedApart solved =
            solve_apart(solver_, specs, usable_cpus(context_.settings().build_jobs),
                        [this](const solve::Solution& solution) { return remarks_on(solution); });
        remarks_ = std::move(solved.warnings);
        std::vector<std::size_t> failed;
        for (std::size_t i = 0; i < specs.size(); ++i) {
            if (!solved.nodes[i]) failed.push_back(i);
        }
        // Each is explained, so that one run shows all that there is to mend.
        std::size_t refused = 0;
        for (const std::size_t i : failed) {
            try {
                solved.nodes[i] = solver_.insist({specs[i]}, {origins[i]}).roots.front();
            } catch (const Error& error) {
                if (failed.size() == 1) throw;
                print_json_of(error);
                print_error(error.what(), error.hint());
                if (++refused == most_remarks) break;
            }
        }
        if (refused > 0) {
            throw Error(fmt::format("{} of {} specs cannot be solved",
                                    std::ranges::count(solved.nodes, nullptr), specs.size()));
        }
        return std::move(solved.nodes);
    }

    std::vector<std::string> remarks_on(const solve::Solution& solution) {
        std::vector<std::string> remarks = solution.warnings;
        if (noticed_.size() > most_remarks) return remarks;
        for (const why::Notice& notice : why::passed_over(solver_.problem(), solution))
            noticed_.insert(remarks.emplace_back(notice_text(notice)));
        return remarks;
    }

    void say_remarks() {
        const std::set distinct(remarks_.begin(), remarks_.end());
        for (std::size_t said = 0; const std::string& remark : distinct) {
            if (said++ == most_remarks)
                return warn("there are more; `weft spec SPEC` shows a root's");
            warn(remark);
        }
    }

    Context& context_;
    Solver solver_;
    std::vector<std::string> remarks_;
    std::set<std::string> noticed_;
};

// A root for each spec of `groups`, in their order. Each group must come after those that it needs.
// Those in `locked` stay as they are, and the rest of `locked` is dropped.
std::vector<env::Root> concretize_groups(Context& context, const std::vector<env::Group>& groups,
                                         const std::vector<env::Root>& locked,
                                         const SolveOptions& options) {
    const env::RootFinder finder(locked);
    std::vector<env::Root> all;
    for (const env::Group& group : groups) {
        std::vector<env::Root> roots;
        for (const env::Wanted& wanted : group.specs) {
            const env::Root* old = finder.find(group, wanted);
            roots.push_back({wanted.spec, group.name, old != nullptr ? old->node : nullptr});
        }
        if (std::ranges::any_of(roots, [](const env::Root& root) { return !root.node; })) {
            context.index();
            Context own = context.under(group.overrides);
            GroupSolver solver(own, options);
            std::vector<spec::NodePtr> needed;
            for (const env::Root& root : all) {
                if (std::ranges::count(group.needs, root.group) > 0) needed.push_back(root.node);
            }
            solver.build_on(needed);
            solver.complete(roots, group);
        }
        std::ranges::move(roots, std::back_inserter(all));
    }
    return all;
}

// Those under `include_concrete`, and those whose spack.lock is under `include`.
std::vector<std::pair<fs::path, config::Value>> included_folders(Context& context) {
    const config::Value& manifest = context.required_environment().manifest;
    const config::Section paths(context.scopes(), "include_concrete");
    std::vector<std::pair<fs::path, config::Value>> folders;
    for (const config::Value& entry : paths.root().elements()) {
        const fs::path path = paths.path(entry);
        folders.emplace_back(path.filename() == env::lock_name ? path.parent_path() : path, entry);
    }
    const config::Value* includes = manifest.find("include");
    for (const config::Value& entry :
         includes ? includes->one_or_more() : std::vector<config::Value>()) {
        const bool is_plain = !entry.is(config::Value::Kind::map);
        const config::Value* path = is_plain ? &entry : entry.find("path");
        if (path == nullptr || fs::path(path->scalar).filename() != env::lock_name) continue;
        const config::Value* when = is_plain ? nullptr : entry.find("when");
        const config::Value* optional = is_plain ? nullptr : entry.find("optional");
        if (when != nullptr && !config::holds(*when)) continue;
        if (optional != nullptr && optional->boolean() && !fs::exists(paths.path(*path))) continue;
        folders.emplace_back(paths.path(*path).parent_path(), *path);
    }
    return folders;
}

// One that is gone stays as the old lock has it, so that a lock is enough on another machine.
std::map<std::string, std::vector<env::Root>> read_included(Context& context, env::Lock& old) {
    std::map<std::string, std::vector<env::Root>> included;
    for (const auto& [folder, entry] : included_folders(context)) {
        if (fs::exists(folder / env::lock_name)) {
            included[folder] = env::read_lock(folder / env::lock_name);
        } else if (!included.insert(old.included.extract(folder)).inserted) {
            throw entry.error(fmt::format("there is no {}", (folder / env::lock_name).native()),
                              "concretize that environment first");
        }
    }
    return included;
}

}  // namespace

env::Lock completed(Context& context, std::vector<env::Group> groups, env::Lock old,
                    const SolveOptions& options) {
    const auto developed = env::read_develop(context.scopes());
    std::erase_if(old.roots, [&](const auto& root) { return env::predates(root.node, developed); });
    env::Lock lock{.included = read_included(context, old),
                   .compiler_labels = std::move(old.compiler_labels)};

    // To the solver, each included root is a locked group that all the others need.
    std::vector<env::Group> all;
    for (const auto& [folder, roots] : lock.included) {
        for (const env::Root& root : roots) {
            const std::string name = fmt::format("{}/{}", folder, all.size());
            all.push_back({name, {{root.wanted, {folder}}}});
            old.roots.push_back({root.wanted, name, root.node});
            for (env::Group& group : groups) group.needs.push_back(name);
        }
    }
    const std::ptrdiff_t borrowed = std::ssize(all);
    std::ranges::move(groups, std::back_inserter(all));
    lock.roots = concretize_groups(context, all, old.roots, options);
    lock.roots.erase(lock.roots.begin(), lock.roots.begin() + borrowed);
    return lock;
}

}  // namespace weft::cli

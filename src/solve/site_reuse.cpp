// Which externals and installs a solve may use.
#include <algorithm>
#include <unordered_set>

#include "solve/site.hpp"
#include "spec/database.hpp"

namespace weft::solve {
namespace {

bool provides_libc(const spec::Dependency& dependency) {
    return std::ranges::count(dependency.virtuals, libc_virtual) > 0;
}

}  // namespace

void Site::pin(const spec::Spec& wanted) {
    for (const spec::NodePtr& node : problem_.installed(wanted.name)) {
        if (node->hash.starts_with(wanted.hash)) return pin_with_dependencies(node);
    }
    if (!problem_.cached) return;
    for (const spec::NodePtr& node : problem_.cached(wanted.name)) {
        if (node->hash.starts_with(wanted.hash)) return pin_with_dependencies(node);
    }
}

void Site::pin_with_dependencies(const spec::NodePtr& node) {
    for (const spec::NodePtr& below : spec::postorder({node}, spec::dep::link | spec::dep::run)) {
        pinned_.emplace(below->name, below);
    }
}

// Runtimes are left out because a newer one serves an older binary: a graph may then mix what
// several compilers built.
bool Site::is_trimmed(const spec::Dependency& dependency) {
    return dependency.types == spec::dep::build || provides_libc(dependency) ||
           package(dependency.node->name).is_runtime;
}

bool Site::can_run(const spec::Node& node) const {
    if (node.arch.platform != problem_.host.platform) return false;
    if (std::ranges::count(targets_, node.arch.target, &spec::Target::name) == 0) return false;
    return std::ranges::all_of(node.dependencies, [&](const spec::Dependency& dependency) {
        const spec::Node& needed = *dependency.node;
        return !provides_libc(dependency) || std::ranges::any_of(libcs_, [&](const host::Libc& c) {
            return c.name == needed.name && needed.external &&
                   c.prefix == needed.external->prefix &&
                   spec::Version::parse(c.version) >= needed.version;
        });
    });
}

bool Site::may_reuse(const spec::Node& node, const Package& package,
                     const config::Concretizer::ReuseSource& source) {
    if (node.external) return externals_.entry_for(node) != nullptr;
    if (node.variant("dev_path") != nullptr) return false;
    // Spack before 1.0 did not always record which runtime and libc a binary needs.
    if (spec::legacy_compiler(node) != nullptr) return false;
    // A runtime follows from the compiler, and comes out with the hash that it had.
    if (package.is_runtime && !is_root(package.name)) return false;

    const auto matches = [&](const spec::Spec& filter) { return node.satisfies(filter); };
    if (!source.include.empty() && std::ranges::none_of(source.include, matches)) return false;
    if (std::ranges::any_of(source.exclude, matches)) return false;
    return problem_.concretizer.reuse == config::Concretizer::Reuse::all ||
           std::ranges::none_of(roots_, matches);
}

const std::vector<spec::NodePtr>& Site::candidates(Package& package) {
    if (package.candidates) return *package.candidates;
    std::vector<spec::NodePtr> found;
    std::unordered_set<std::string_view> hashes;
    const auto offer = [&](const spec::NodePtr& node) {
        if (can_run(*node) && hashes.insert(node->hash).second) found.push_back(node);
    };
    std::ranges::for_each(externals_.named(package.name), offer);
    for (auto [node, end] = pinned_.equal_range(package.name); node != end; ++node) {
        offer(node->second);
    }
    for (auto [node, end] = offered_.equal_range(package.name); node != end; ++node) {
        const spec::Node& each = *node->second;
        if (each.external ? externals_.entry_for(each) != nullptr : !package.is_runtime)
            offer(node->second);
    }
    const config::Concretizer& settings = problem_.concretizer;
    const auto offer_from = [&](const config::Concretizer::ReuseSource& source, const auto& list) {
        if (settings.reuse == config::Concretizer::Reuse::none || !source.is_used || !list) return;
        for (const spec::NodePtr& node : list(package.name)) {
            if (may_reuse(*node, package, source)) offer(node);
        }
    };
    offer_from(settings.from_store, problem_.installed);
    offer_from(settings.from_caches, problem_.cached);
    return package.candidates.emplace(std::move(found));
}

}  // namespace weft::solve

#include "solve/world.hpp"

#include <algorithm>
#include <ostream>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/solver_settings.hpp"

namespace weft::solve {
namespace {

std::string yaml_of(const std::vector<std::string>& settings) {
    return "packages:\n  " + join(settings, "\n  ") + "\n";
}

config::Packages read_settings(const std::vector<std::string>& settings) {
    if (settings.empty()) return {};
    const TempDir folder;
    write_file(folder.path() / "packages.yaml", yaml_of(settings));
    return config::read_packages({.list = {{"user", folder.path()}}});
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const World& world) {
    for (const auto& [name, directives] : world.recipes) {
        out << "\n--- " << name << '\n' << join(directives, "\n");
    }
    if (!world.settings.empty()) out << "\n--- site/packages.yaml\n" << yaml_of(world.settings);
    out << "\n--- run\n";
    for (const std::string& request : world.installs) {
        out << "$ weft install --fresh --deprecated " << request << '\n';
    }
    return out << "$ weft " << (world.settings.empty() ? "" : "-C site ") << "solve "
               << (world.fresh ? "--fresh " : "") << (world.allow_deprecated ? "--deprecated " : "")
               << world.request << '\n';
}

std::vector<World> smaller_worlds(const World& world) {
    std::vector<World> result;
    const auto drop_each = [&](const std::vector<std::string>& lines, const auto& lines_in) {
        for (std::ptrdiff_t i = 0; i < std::ssize(lines); ++i) {
            std::vector<std::string>& copy = lines_in(result.emplace_back(world));
            copy.erase(copy.begin() + i);
        }
    };
    for (const auto& entry : world.recipes) result.emplace_back(world).recipes.erase(entry.first);
    drop_each(
        world.installs, [](World & copy) -> auto& { return copy.installs; });
    drop_each(
        world.settings, [](World & copy) -> auto& { return copy.settings; });
    for (const auto& entry : world.recipes) {
        drop_each(
            entry.second, [&](World & copy) -> auto& { return copy.recipes[entry.first]; });
    }
    if (const auto last = world.request.rfind(' '); last != std::string::npos) {
        result.emplace_back(world).request.resize(last);
    }
    return result;
}

Stage::Stage(const World& world)
    : problem_{.catalog = catalog_,
               .packages = packages_,
               .concretizer = concretizer_,
               .toolchains = toolchains_,
               .host = {"linux", "debian12", "x86_64"},
               .libc_of = [](const spec::Node&) { return std::nullopt; },
               .installed =
                   [this](std::string_view name) {
                       std::vector<spec::NodePtr> found = store_;
                       std::erase_if(found, [&](const auto& node) { return node->name != name; });
                       return found;
                   }} {
    using Reuse = config::Concretizer::Reuse;
    for (const auto& [name, directives] : world.recipes) catalog_.add(name, directives);
    concretizer_.reuse = Reuse::none;
    concretizer_.allow_deprecated = true;
    for (const std::string& request : world.installs) install(request);

    packages_ = read_settings(world.settings);
    concretizer_.reuse = world.fresh ? Reuse::none : Reuse::all;
    concretizer_.allow_deprecated = world.allow_deprecated;
    problem_.roots = spec::Spec::parse_all(world.request);
}

void Stage::apply(const Change& change) {
    packages_ = change.packages;
    concretizer_ = change.concretizer;
    problem_.roots = change.roots;
}

// As a store does, keeps one object for each hash.
void Stage::install(const std::string& request) {
    const auto stored = [&](const spec::NodePtr& node) {
        return std::ranges::find(store_, node->hash, &spec::Node::hash);
    };
    problem_.roots = spec::Spec::parse_all(request);
    for (const spec::NodePtr& node : spec::postorder(solve_or_refuse(problem_).roots)) {
        if (stored(node) != store_.end()) continue;
        spec::Node copy = *node;
        for (spec::Dependency& edge : copy.dependencies) edge.node = *stored(edge.node);
        store_.push_back(spec::seal(std::move(copy)));
    }
}

Solution solve_or_refuse(const Problem& problem) {
    try {
        return solve(problem);
    } catch (const Error& error) {
        if (std::string_view(error.what()).find("fault in weft") != std::string_view::npos) throw;
        return {.causes = {{.verb = error.what()}}};
    }
}

}  // namespace weft::solve

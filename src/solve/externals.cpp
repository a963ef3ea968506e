#include "solve/externals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solve/package.hpp"
#include "solve/request.hpp"
#include "spec/target.hpp"

namespace weft::solve {
namespace {

// Gives each variant its recipe's kind and, if `complete`, adds the defaults of the unstated ones.
void settle_variants(spec::Node& node, const recipe::Recipe& recipe, bool complete) {
    for (spec::Variant& variant : node.variants) {
        const auto definitions = definitions_of(recipe, variant.name);
        if (!definitions.empty() && variant.values.size() == 1) {
            variant.kind = definitions.back().kind;
        }
        variant.exact = true;
    }
    // One default can make another variant exist.
    for (bool grew = complete; grew;) {
        grew = false;
        for (const recipe::VariantDef& definition : recipe.variants) {
            if (node.variant(definition.name) != nullptr) continue;
            if (!node.satisfies(recipe.specs[definition.when])) continue;
            spec::Variant variant{std::string(definition.name),
                                  {definition.defaults.begin(), definition.defaults.end()},
                                  definition.kind,
                                  true};
            std::ranges::sort(variant.values);
            const auto place =
                std::ranges::lower_bound(node.variants, variant.name, {}, &spec::Variant::name);
            node.variants.insert(place, std::move(variant));
            grew = true;
        }
    }
}

}  // namespace

Externals::Externals(const Problem& problem, const recipe::Catalog& catalog)
    : problem_(problem), catalog_(catalog) {
    if (problem.search_host) unsearched_ = catalog.tagged("host-library");
    for (const auto& [name, package] : problem.packages.named) {
        for (const config::External& setting : package.externals) {
            entries_.emplace(setting.spec.name, Entry{&setting});
        }
    }
}

void Externals::add(const host::Libc& libc) {
    config::External& setting = implicit_.emplace_back();
    setting.spec.name = libc.name;
    setting.spec.versions = spec::VersionSet(spec::Version::parse(libc.version));
    setting.location.prefix = libc.prefix;
    entries_.emplace(setting.spec.name, Entry{&setting});
}

void Externals::search_host(std::string_view name) {
    if (std::erase(unsearched_, name) == 0 || entries_.contains(name)) return;
    for (config::External& found : problem_.search_host(name)) {
        const config::External& setting = implicit_.emplace_back(std::move(found));
        entries_.emplace(setting.spec.name, Entry{&setting});
    }
}

std::vector<spec::NodePtr> Externals::named(std::string_view name) {
    search_host(name);
    std::vector<spec::NodePtr> nodes;
    for (auto [entry, end] = entries_.equal_range(name); entry != end; ++entry) {
        if (const spec::NodePtr& node = node_of(entry->second)) nodes.push_back(node);
    }
    return nodes;
}

const config::External* Externals::entry_for(const spec::Node& node) const {
    if (!node.external) return nullptr;
    for (auto [entry, end] = entries_.equal_range(node.name); entry != end; ++entry) {
        if (entry->second.setting->describes(node)) return entry->second.setting;
    }
    return nullptr;
}

const spec::NodePtr& Externals::node_of(Entry& entry) {
    if (entry.state == Entry::State::reading) {
        throw Error(entry.setting->origin,
                    fmt::format("the external {} depends on itself", entry.setting->spec.str()));
    }
    if (entry.state == Entry::State::unread) {
        entry.state = Entry::State::reading;
        entry.node = make_node(*entry.setting);
        entry.state = Entry::State::read;
    }
    return entry.node;
}

// A plain `require: target=X` speaks for the externals too, which could not meet it otherwise.
std::string_view Externals::required_target(std::string_view name) const {
    for (const auto* package : {problem_.packages.find(name), &problem_.packages.all}) {
        if (package == nullptr) continue;
        for (const config::Requirement& requirement : package->requirements) {
            if (requirement.kind != config::Requirement::Kind::one_of) continue;
            if (requirement.alternatives.size() != 1 || !requirement.when.empty()) continue;
            const std::string& target = requirement.alternatives.front().arch.target;
            if (spec::find_target(target) != nullptr) return target;
        }
    }
    return {};
}

spec::NodePtr Externals::make_node(const config::External& setting) {
    const spec::Spec& written = setting.spec;
    const recipe::Recipe* recipe = catalog_.find(written.name, written.repo);
    if (recipe == nullptr || (setting.found_automatically && !recipe->embedded)) return nullptr;

    spec::Node node{.name = written.name,
                    .repo = std::string(recipe->repo),
                    .version = setting.version(),
                    .variants = written.variants,
                    .flags = written.flags,
                    .arch = written.arch,
                    .external = setting.location};
    const host::Host& host = problem_.host;
    if (node.arch.platform.empty()) node.arch.platform = host.platform;
    if (node.arch.os.empty()) node.arch.os = host.os;
    if (node.arch.target.empty()) node.arch.target = required_target(node.name);
    if (node.arch.target.empty()) node.arch.target = spec::find_target(host.target)->family().name;
    settle_variants(node, *recipe, problem_.concretizer.complete_externals);

    std::vector<config::External::Dependency> wanted = setting.dependencies;
    for (const spec::Edge& edge : written.edges) {
        wanted.push_back({{}, edge.spec, edge.types, edge.virtuals});
    }
    // Spack's files may leave out the one dependency that an external Python module must have.
    if (wanted.empty() && recipe->is_python_module)
        wanted.push_back({{}, {.name = std::string(python_package)}});
    std::vector<spec::Dependency> dependencies;
    dependencies.reserve(wanted.size());
    for (const auto& each : wanted) dependencies.push_back(resolve(setting, *recipe, node, each));
    node.dependencies = std::move(dependencies);
    return spec::seal(std::move(node));
}

spec::Dependency Externals::resolve(const config::External& parent, const recipe::Recipe& recipe,
                                    const spec::Node& node,
                                    const config::External::Dependency& wanted) {
    search_host(wanted.spec.name);
    std::vector<spec::NodePtr> matches;
    for (auto& [name, entry] : entries_) {
        if (wanted.id.empty() ? name != wanted.spec.name : entry.setting->id != wanted.id) continue;
        const spec::NodePtr& other = node_of(entry);
        if (other && other->satisfies(wanted.spec)) matches.push_back(other);
    }
    if (matches.size() != 1) {
        throw Error(parent.origin,
                    fmt::format("the external {} depends on {}, which matches {} external",
                                parent.spec.name, wanted.id.empty() ? wanted.spec.str() : wanted.id,
                                matches.empty() ? "no" : "more than one"),
                    "an external can depend only on exactly one other external");
    }

    spec::Dependency edge{matches.front(), wanted.types, wanted.virtuals};
    if (edge.types == 0 && edge.virtuals.empty()) {
        // The recipe knows what the dependency is for.
        for (const recipe::DependencyDef& declared : recipe.dependencies) {
            if (!node.satisfies(recipe.specs[declared.when])) continue;
            const std::string& name = recipe.specs[declared.spec].name;
            const bool provides = std::ranges::count(catalog_.providers(name), edge.node->name) > 0;
            if (provides || name == edge.node->name) edge.types |= declared.types;
            if (provides && std::ranges::count(edge.virtuals, name) == 0) {
                edge.virtuals.push_back(name);
            }
        }
    }
    if (edge.types == 0) edge.types = spec::dep::build | spec::dep::link;
    return edge;
}

}  // namespace weft::solve

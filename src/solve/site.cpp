#include "solve/site.hpp"

#include <algorithm>

#include "solve/request.hpp"

namespace weft::solve {
namespace {

void name_host_defaults(spec::Spec& spec, const host::Host& host) {
    if (spec.arch.target == "default_target") spec.arch.target = host.target;
    if (spec.arch.os == "default_os") spec.arch.os = host.os;
    for (spec::Edge& edge : spec.edges) name_host_defaults(edge.spec, host);
}

}  // namespace

Site::Site(const Problem& problem, const Baseline* baseline)
    : problem_(problem),
      baseline_(baseline),
      catalog_(problem),
      externals_(problem, catalog_),
      build_tools_(catalog_.tagged("build-tools")),
      compiler_names_(catalog_.tagged("compiler")) {
    read_request();
    read_settings();
    list_targets();
    find_compilers();
    rank_targets();
}

void Site::read_request() {
    for (const spec::Spec& written : problem_.roots) {
        spec::Spec& root = roots_.emplace_back(expand_toolchains(written, problem_.toolchains));
        name_host_defaults(root, problem_.host);
        check_names(catalog_, problem_.toolchains, root);
    }
    for (const spec::NodePtr& node : problem_.offered) offered_.emplace(node->name, node);
    oses_ = {problem_.host.os};
    for (const spec::Spec& root : roots_) {
        root_names_.insert(root.name);
        if (!root.variants.empty() || !root.edges.empty()) roots_with_wishes_.push_back(&root);
        for_each_node(root, [&](const spec::Spec& node) {
            requested_.emplace(node.name, &node);
            if (!node.hash.empty()) pin(node);
        });
        if (!root.arch.os.empty() && std::ranges::count(oses_, root.arch.os) == 0) {
            oses_.emplace_back(root.arch.os);
        }
    }
}

void Site::read_settings() {
    const auto note = [&](std::string_view name, const std::vector<config::Requirement>& all) {
        for (const config::Requirement& requirement : all) {
            for (const spec::Spec& alternative : requirement.alternatives) {
                for_each_node(expanded(alternative), [&](const spec::Spec& node) {
                    configured_.emplace(node.name.empty() ? name : node.name, &node);
                });
            }
        }
    };
    note("", problem_.fitted);
    note("", problem_.packages.all.requirements);
    for (const auto& [name, settings] : problem_.packages.named) note(name, settings.requirements);
}

const spec::Spec& Site::expanded(const spec::Spec& written) {
    if (problem_.toolchains.empty() || written.edges.empty()) return written;
    const spec::Spec*& result = expanded_[&written];
    if (result == nullptr) result = &keep(expand_toolchains(written, problem_.toolchains));
    return *result;
}

bool Site::is_root(std::string_view name) const {
    return root_names_.contains(name);
}

spec::DepTypes Site::types_of(const Package& package,
                              const recipe::DependencyDef& directive) const {
    // An old recipe is given each language by a directive with no line. Most of them need only C.
    if (directive.place.line == 0 && package.recipe != nullptr) {
        const std::string_view name = package.recipe->specs.text(directive.spec);
        if (name != "c" && is_language(name) && !has_compiler_for(name)) return 0;
    }
    const bool tested =
        problem_.tests == Tests::all || (problem_.tests == Tests::roots && is_root(package.name));
    return tested ? directive.types : directive.types & ~spec::dep::test;
}

Package& Site::package(std::string_view name) {
    if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
    Package& package = packages_.emplace_back();
    package.name = name;
    package.id = packages_.size() - 1;
    package.is_virtual = !catalog_.providers(name).empty();
    package.is_compiler = std::ranges::count(compiler_names_, name) > 0;
    by_name_.emplace(package.name, &package);

    using Duplicates = config::Concretizer::Duplicates;
    const config::Concretizer& settings = problem_.concretizer;
    const auto limit = settings.max_dupes.find(name);
    const int copies =
        limit == settings.max_dupes.end() ? settings.default_max_dupes : limit->second;
    if (settings.duplicates == Duplicates::full) {
        package.copies = 2;
    } else if (settings.duplicates == Duplicates::minimal && copies > 1 &&
               (package.is_virtual || package.is_compiler ||
                std::ranges::count(build_tools_, name) > 0)) {
        package.copies = copies;
    }
    return package;
}

}  // namespace weft::solve

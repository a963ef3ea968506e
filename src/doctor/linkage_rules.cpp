#include "doctor/linkage_rules.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/file.hpp"
#include "config/section.hpp"
#include "config/yaml.hpp"
#include "doctor/prefix.hpp"

namespace weft::doctor {
namespace {

bool lies_in(const fs::path& file, const fs::path& folder) {
    return !folder.empty() && file.native().starts_with((folder / "").native());
}

}  // namespace

bool Wildcards::match(const std::string& name) const {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    });
}

LinkageRules::LinkageRules(const std::vector<fs::path>& files) {
    config::Value merged = config::Value::map();
    for (const fs::path& file : files) {
        const auto text = read_file_if_exists(file);
        if (!text) continue;
        auto part = config::section_of(config::parse_yaml(*text, {file}), "linkage");
        if (!part.entries().empty()) config::merge_into(merged, std::move(part));
    }
    config::refuse_unknown_keys(merged,
                                {"runtimes", "drivers", "single", "system_prefixes", "owns"});
    const auto under = [&](const char* key) {
        const config::Value* value = merged.find(key);
        return value == nullptr ? Wildcards() : Wildcards{value->texts()};
    };
    runtimes = under("runtimes");
    drivers = under("drivers");
    single = under("single");
    system_prefixes = under("system_prefixes");
    if (const config::Value* packages = merged.find("owns")) {
        for (const config::Value& entry : packages->entries()) owns[entry.key] = {entry.texts()};
    }
}

bool LinkageRules::is_system(const fs::path& prefix) const {
    return system_prefixes.match(normal_path(prefix));
}

Wildcards LinkageRules::libraries_of(const std::string& package) const {
    const auto listed = owns.find(package);
    Wildcards libraries = listed == owns.end() ? Wildcards() : listed->second;
    const std::string stem = package.starts_with("lib") ? package : "lib" + package;
    libraries.patterns.push_back(stem + ".so*");
    libraries.patterns.push_back(stem + "[-_0-9]*.so*");
    return libraries;
}

std::vector<fs::path> LinkageRules::files_of(const spec::Node& external) const {
    std::vector<fs::path> files;
    if (!external.external) return files;
    for (const std::string& pattern : libraries_of(external.name).patterns) {
        std::ranges::move(files_matching(external.external->prefix, "$lib/" + pattern),
                          std::back_inserter(files));
    }
    return files;
}

std::vector<spec::NodePtr> compilers_of(const spec::Node& node) {
    const auto is_language = [](const std::string& name) {
        return name == "c" || name == "cxx" || name == "fortran";
    };
    std::vector<spec::NodePtr> compilers;
    for (const spec::Dependency& edge : node.dependencies) {
        if (std::ranges::any_of(edge.virtuals, is_language)) compilers.push_back(edge.node);
    }
    return compilers;
}

Owners::Owners(const spec::NodePtr& node, const store::Store& store, const LinkageRules& rules) {
    std::vector<spec::NodePtr> roots = compilers_of(*node);
    roots.insert(roots.begin(), node);
    for (const spec::NodePtr& each : spec::postorder(roots, spec::dep::link | spec::dep::run)) {
        const fs::path prefix = store.prefix(*each).lexically_normal();
        std::error_code absent;
        owners_.push_back({each, prefix, fs::canonical(prefix, absent),
                           rules.libraries_of(each->name), rules.is_system(prefix)});
    }
}

spec::NodePtr Owners::of(const Load& load) const {
    // Externals may share a prefix, or hold the store: the name decides, and then the nearest.
    const fs::path path = load.path.lexically_normal();
    spec::NodePtr best;
    std::pair<bool, std::size_t> best_claim;
    for (const Owner& owner : owners_) {
        if (!lies_in(path, owner.prefix) && !lies_in(load.file, owner.real_prefix)) continue;
        const bool is_named = !owner.node->external || owner.libraries.match(load.name);
        const std::pair claim(is_named, owner.prefix.native().size());
        if ((is_named || !owner.is_system) && claim > best_claim) {
            best = owner.node;
            best_claim = claim;
        }
    }
    return best;
}

}  // namespace weft::doctor

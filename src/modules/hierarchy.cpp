#include "modules/hierarchy.hpp"

#include <unordered_set>

#include "spec/path_format.hpp"

namespace weft::modules {
namespace {

constexpr std::string_view compiler_level = "compiler";

const spec::Node* compiler_for(std::string_view language, const spec::Node& node,
                               std::unordered_set<const spec::Node*>& seen) {
    if (!seen.insert(&node).second) return nullptr;
    for (const spec::Dependency& edge : node.dependencies) {
        if (std::ranges::count(edge.virtuals, language) > 0) return edge.node.get();
    }
    for (const spec::Dependency& edge : node.dependencies) {
        if ((edge.types & (spec::dep::link | spec::dep::run)) == 0) continue;
        if (const spec::Node* found = compiler_for(language, *edge.node, seen)) return found;
    }
    return nullptr;
}

// What compiles nothing itself, such as a Python package, belongs with what it runs on.
const spec::Node* compiler_of(const spec::Node& node) {
    for (const char* language : {"c", "cxx", "fortran"}) {
        std::unordered_set<const spec::Node*> seen;
        if (const spec::Node* found = compiler_for(language, node, seen)) return found;
    }
    return nullptr;
}

std::string compiler_folder(const spec::Node* compiler, const Settings& settings,
                            const Matcher& matcher) {
    if (compiler == nullptr) return "Core";
    const bool is_core = settings.core_compilers.empty()
                             ? compiler->external && !compiler->external->prefix.empty() &&
                                   env::is_system_path(compiler->external->prefix)
                             : matcher.matches_any(*compiler, settings.core_compilers);
    return is_core ? "Core" : compiler->name + '/' + spec::as_file_name(compiler->version.str());
}

std::string provider_folder(const spec::Node& provider) {
    return provider.name + '/' + provider_version(provider);
}

// How an install stands to one level. Both are folders, and empty if it does not.
struct Tie {
    std::string needs;
    std::string fills;
};

Tie tie_to(const std::string& level, const spec::Node& node, const Settings& settings,
           const Matcher& matcher) {
    const bool is_core = matcher.matches_any(node, settings.core_specs);
    if (level == compiler_level) {
        return {compiler_folder(is_core ? nullptr : compiler_of(node), settings, matcher),
                matcher.is_compiler(node) ? compiler_folder(&node, settings, matcher) : ""};
    }
    if (matcher.matches(node, {.name = level})) return {.fills = provider_folder(node)};
    const auto* left_out = matcher.first(node, settings.left_out_of_hierarchy);
    if (is_core || (left_out != nullptr && std::ranges::count(*left_out, level) > 0)) return {};
    const spec::Node* provider = node.find(level);
    return {provider == nullptr ? "" : provider_folder(*provider)};
}

}  // namespace

std::string provider_version(const spec::Node& node) {
    return spec::as_file_name(node.version.str()) + '-' + node.hash.substr(0, 7);
}

Standing standing_of(const spec::Node& node, const Settings& settings, const Matcher& matcher) {
    Standing standing;
    std::vector<Tie> ties;
    unsigned filled = 0;  // sets of levels, a bit each
    unsigned fixed = 0;
    unsigned bit = 1;
    for (const std::string& level : settings.hierarchy) {
        const Tie& tie = ties.emplace_back(tie_to(level, node, settings, matcher));
        if (!tie.needs.empty()) standing.folder /= tie.needs;
        if (!tie.fills.empty()) {
            filled |= bit;
            standing.families.push_back(level);
        }
        if (level == compiler_level || !tie.needs.empty()) fixed |= bit;
        bit <<= 1U;
    }

    // Every folder that has all the levels that it needs, and some that it fills. A compiler is
    // loaded first of all, so it need not look for others.
    const bool comes_first = standing.families == std::vector{std::string(compiler_level)};
    for (unsigned levels = 1; levels < bit; ++levels) {
        if ((levels & filled) == 0 || (levels & fixed) != fixed) continue;
        if (comes_first && levels != fixed) continue;
        std::vector<Step>& path = standing.opens.emplace_back();
        for (std::size_t i = 0; i < ties.size(); ++i) {
            if (((levels >> i) & 1U) == 0) continue;
            path.push_back(
                {settings.hierarchy[i], ties[i].fills.empty() ? ties[i].needs : ties[i].fills});
        }
    }
    return standing;
}

}  // namespace weft::modules

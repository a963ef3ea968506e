// The fixed vocabularies: dependency types, and compilers' names from before they were packages.

#include <algorithm>

#include "base/error.hpp"
#include "spec/lexical.hpp"
#include "spec/spec.hpp"

namespace weft::spec {
namespace {

struct NamedType {
    std::string_view name;
    DepTypes bit;
};
constexpr auto deptypes = std::to_array<NamedType>(
    {{"build", dep::build}, {"link", dep::link}, {"run", dep::run}, {"test", dep::test}});

struct Alias {
    std::string_view legacy, package;
};
constexpr auto aliases = std::to_array<Alias>({{"arm", "acfl"},
                                               {"clang", "llvm"},
                                               {"intel", "intel-oneapi-compilers-classic"},
                                               {"oneapi", "intel-oneapi-compilers"},
                                               {"rocmcc", "llvm-amdgpu"}});

}  // namespace

DepTypes parse_deptypes(std::string_view names) {
    if (names == "all") return dep::all;
    DepTypes types = 0;
    lexical::each_piece(names, ',', [&](std::string_view name) {
        const auto* found = std::ranges::find(deptypes, trim(name), &NamedType::name);
        if (found == deptypes.end()) {
            throw Error("'" + std::string(name) + "' is not a type of dependency",
                        "the types are build, link, run and test");
        }
        types |= found->bit;
    });
    return types;
}

std::vector<std::string_view> deptype_names(DepTypes types) {
    std::vector<std::string_view> names;
    for (const auto& [name, bit] : deptypes) {
        if ((types & bit) != 0) names.push_back(name);
    }
    return names;
}

std::string_view compiler_package(std::string_view legacy_name) {
    const auto* found = std::ranges::find(aliases, legacy_name, &Alias::legacy);
    return found == aliases.end() ? legacy_name : found->package;
}

std::string_view legacy_compiler_name(std::string_view package) {
    const auto* found = std::ranges::find(aliases, package, &Alias::package);
    return found == aliases.end() ? package : found->legacy;
}

}  // namespace weft::spec

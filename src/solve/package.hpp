// What one solve knows of one name, from the recipes, the settings and the store together.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "config/packages.hpp"
#include "recipe/catalog.hpp"
#include "spec/node.hpp"

namespace weft::solve {

// The languages whose compilers are reached through the wrapper.
constexpr std::array<std::string_view, 3> wrapped_languages{"c", "cxx", "fortran"};
// The virtuals that compilers provide.
constexpr bool is_language(std::string_view name) {
    return name == "c" || name == "cxx" || name == "fortran" || name == "cuda-lang" ||
           name == "hip-lang";
}
// Names that mean something to Spack's solver, whatever the repository.
constexpr std::string_view python_package = "python";
constexpr std::string_view libc_virtual = "libc";
constexpr std::string_view language_runtime_virtual = "fortran-rt";
constexpr std::string_view wrapper_package = "compiler-wrapper";

// Edges of these types put both ends in one unification set.
constexpr spec::DepTypes not_build = spec::dep::all & ~spec::dep::build;

// The rank of a provider that the settings do not list, and of a value that the recipe does not.
constexpr long unlisted_rank = 100;

struct VersionOption {
    spec::Version version;
    const recipe::VersionDef* definition = nullptr;  // null if it is not declared
    bool buildable = false;

    [[nodiscard]] bool deprecated() const {
        return definition != nullptr && definition->deprecated;
    }
};

// A `requires` directive, or a `require`, `prefer` or `conflict` setting: the first alternative
// that holds is the best. A preference's second alternative is the empty spec, and so is a
// conflict's, where exactly one may hold.
struct Rule {
    using Kind = config::Requirement::Kind;

    std::vector<const spec::Spec*> alternatives;
    const spec::Spec* when = nullptr;
    std::string_view below;  // if named, only for what that package links to or runs
    Kind kind = Kind::one_of;
    long weight = 1;  // of each step down the alternatives
    std::string_view message;
    recipe::Place place;
    bool configured = false;
    std::vector<const spec::Spec*> written;  // by a setting, which may mean less than it says

    [[nodiscard]] const auto& as_written() const { return configured ? written : alternatives; }
    [[nodiscard]] bool takes_one() const { return kind == Kind::one_of || kind == Kind::conflict; }
};

// A `buildable: false`.
struct Ban {
    std::string name;  // of the package, or of a virtual that it provides
    Origin origin;
};

struct Provider {
    struct Package* package;
    long rank;
};

struct Package {
    std::string name;
    std::size_t id = 0;
    std::size_t copies = 1;  // the most nodes of it, or providers of it, in one graph
    bool is_virtual = false;
    bool is_runtime = false;  // compilers bring it in
    bool is_compiler = false;

    // The rest is empty until Site::load.
    bool loaded = false;
    std::vector<Provider> providers;  // of a virtual, best first
    const recipe::Recipe* recipe = nullptr;
    std::string trouble;  // why there is no recipe
    std::optional<Ban> not_buildable;
    std::vector<recipe::VersionDef> declared;  // by the recipe or the site, newest first
    std::vector<VersionOption> versions;       // best first
    std::vector<spec::Variant> defaults;       // from the request or settings, over the recipe's
    std::vector<Rule> rules;
    // Values that others may ask for. An empty `by` stands for any dependent.
    std::vector<recipe::Demand> demands;

    std::optional<std::vector<spec::NodePtr>> candidates;  // see Site::candidates

    // Of a virtual: compilers and C libraries are never built to serve as such.
    [[nodiscard]] bool must_exist() const { return is_language(name) || name == libc_virtual; }
};

inline Origin origin_of(const recipe::Place& place) {
    return {std::string(place.file), static_cast<int>(place.line)};
}

}  // namespace weft::solve

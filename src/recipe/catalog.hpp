// The solver's door to the recipes: one package at a time, so that tests need no Python.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "recipe/recipe.hpp"
#include "spec/node.hpp"

namespace weft::recipe {

// One call that a compiler's `runtime_constraints` makes.
struct RuntimeRule {
    enum class Kind { depends_on, require, propagate };

    Kind kind = Kind::depends_on;
    std::string package;  // for `require`; the others speak of every package
    spec::Spec spec;
    spec::Spec when;
    spec::DepTypes types = 0;
};

// A variant value that other recipes ask of a package.
struct Demand {
    std::string_view variant;
    std::string_view value;
    std::vector<std::string_view> by;
};

class Catalog {
public:
    Catalog() = default;
    Catalog(const Catalog&) = delete;
    Catalog& operator=(const Catalog&) = delete;
    virtual ~Catalog() = default;

    // The recipe in the first repository that has one, or in the repository `repo`; else null.
    // Throws an Error with the file and line if that recipe is broken.
    [[nodiscard]] virtual const Recipe* find(std::string_view name,
                                             std::string_view repo = {}) const = 0;

    // Says that there is no such package, and what to do about it.
    [[nodiscard]] virtual Error unknown(std::string_view name) const = 0;

    // Sorted names of the packages that can provide `name`; none unless it is a virtual.
    [[nodiscard]] virtual std::vector<std::string_view> providers(std::string_view name) const = 0;
    [[nodiscard]] virtual std::vector<std::string_view> tagged(std::string_view tag) const = 0;

    // What the solver must know of recipes that it does not read, to prove that they cannot help.
    [[nodiscard]] virtual std::vector<std::string_view> dependency_names(
        std::string_view name) const = 0;
    [[nodiscard]] virtual std::vector<Demand> demands(std::string_view name) const = 0;

    // These two run recipe code the first time, and remember the answer on disk.
    [[nodiscard]] virtual std::vector<RuntimeRule> runtime_rules(
        const Recipe& recipe, const spec::Node& compiler) const = 0;
    // Why a `validated` variant refuses these values together; nothing if it takes them.
    [[nodiscard]] virtual std::optional<std::string> rejection(
        const Recipe& recipe, const VariantDef& variant,
        const std::vector<std::string>& values) const = 0;
};

}  // namespace weft::recipe

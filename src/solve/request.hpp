// Readies what the user typed for the solver, and refuses what no recipe could mean.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "config/packages.hpp"
#include "recipe/catalog.hpp"

namespace weft::solve {

// Replaces each `%name` of a toolchain by the toolchain's edges.
spec::Spec expand_toolchains(spec::Spec spec, const config::Toolchains& toolchains);

// `patches`, `commit` and `dev_path`: any package has them once they are set.
bool is_automatic_variant(std::string_view name);

// The definitions of one variant, which a recipe keeps together.
std::span<const recipe::VariantDef> definitions_of(const recipe::Recipe& recipe,
                                                   std::string_view variant);

// Whether `recipe` provides the virtual `name`: for `node`, or else under any condition.
bool can_provide(const recipe::Recipe& recipe, std::string_view name,
                 const spec::Node* node = nullptr);

// Why `recipe` can never have `variant`; nothing if it can.
std::optional<Error> variant_error(const recipe::Catalog& catalog, const recipe::Recipe& recipe,
                                   const spec::Variant& variant);

// Throws an Error for an unknown package, virtual, variant, value or target anywhere in `root`.
void check_names(const recipe::Catalog& catalog, const config::Toolchains& toolchains,
                 const spec::Spec& root);

// Calls `visit` with `spec` and with each spec on an edge below it.
void for_each_node(const spec::Spec& spec, auto&& visit) {
    visit(spec);
    for (const spec::Edge& edge : spec.edges) for_each_node(edge.spec, visit);
}

}  // namespace weft::solve

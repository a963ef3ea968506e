#include "solve/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "spec/target.hpp"

namespace weft::solve {
namespace {

bool lists(const recipe::VariantDef& definition, std::string_view value) {
    return std::ranges::count(definition.values, value, &recipe::VariantDef::Value::text) > 0 ||
           std::ranges::count(definition.defaults, value) > 0;
}

// For a variant that `recipe` lacks.
std::string variant_hint(const recipe::Recipe& recipe, const spec::Variant& variant) {
    std::vector<std::string_view> names;
    for (const recipe::VariantDef& other : recipe.variants) {
        names.push_back(other.name);
        if (variant.kind != spec::Variant::Kind::boolean || !lists(other, variant.name)) continue;
        return variant.values.at(0) == "true"
                   ? fmt::format("did you mean {}={}?", other.name, variant.name)
                   : fmt::format("{} is a value of {}", variant.name, other.name);
    }
    const std::string guess = did_you_mean(variant.name, names);
    return guess.empty() ? fmt::format("`weft info {}` lists its variants", recipe.name) : guess;
}

std::string value_hint(const recipe::Recipe& recipe, std::string_view value,
                       const std::vector<std::string_view>& values) {
    const auto namesakes = definitions_of(recipe, value);
    if (!namesakes.empty() && namesakes.front().kind == spec::Variant::Kind::boolean)
        return fmt::format("did you mean +{}?", value);
    // A value may hold these characters, so `a=b+c` is read as one.
    for (std::size_t at = 1; (at = value.find_first_of("+~%^@", at)) != std::string_view::npos;
         ++at) {
        if (std::ranges::count(values, value.substr(0, at)) > 0)
            return fmt::format("a blank is missing before {}", value.substr(at));
    }
    const std::string guess = value.size() > 1 ? did_you_mean(value, values) : "";
    return guess.empty() ? fmt::format("the values are {}", join(values, ", ")) : guess;
}

std::optional<Error> refusal(const recipe::Catalog& catalog, const recipe::Recipe& recipe,
                             const recipe::VariantDef& definition, const spec::Variant& variant) {
    const auto refuse = [&](std::string_view why, std::string hint = {}) {
        return Error(fmt::format("{} cannot have {}: {}", recipe.name, variant.str(), why),
                     std::move(hint));
    };
    if (definition.kind != spec::Variant::Kind::multi && variant.values.size() > 1) {
        return refuse("the variant takes one value");
    }
    for (const std::string& value : variant.values) {
        if (definition.open || lists(definition, value)) continue;
        std::vector<std::string_view> values;
        for (const auto& listed : definition.values) values.push_back(listed.text);
        return refuse(fmt::format("'{}' is not one of its values", value),
                      value_hint(recipe, value, values));
    }
    const bool is_default = std::ranges::equal(variant.values, definition.defaults);
    if (definition.validated && !is_default && !variant.values.empty()) {
        if (const auto why = catalog.rejection(recipe, definition, variant.values)) {
            return refuse(*why);
        }
    }
    return std::nullopt;
}

void check_targets(std::string_view ranges) {
    for (const std::string_view range : split(ranges, ',')) {
        for (const std::string_view name : split(range, ':')) {
            if (name.empty() || spec::find_target(name) != nullptr) continue;
            std::vector<std::string_view> known;
            for (const spec::Target& target : spec::all_targets()) known.emplace_back(target.name);
            throw Error(fmt::format("unknown target '{}'", name), did_you_mean(name, known));
        }
    }
}

void check_virtuals(const recipe::Catalog& catalog, const spec::Edge& edge) {
    for (const std::string& name : edge.virtuals) {
        if (!catalog.providers(name).empty()) continue;
        std::vector<std::string_view> provided;
        if (const recipe::Recipe* recipe = catalog.find(edge.spec.name)) {
            for (const recipe::ProvidesDef& directive : recipe->provides) {
                for (const recipe::SpecId id : directive.virtuals)
                    provided.emplace_back(recipe->specs[id].name);
            }
        }
        const std::string guess = did_you_mean(name, provided);
        throw Error(fmt::format("'{}' is not a virtual package", name),
                    guess.empty() ? "`weft providers` lists those that are" : guess);
    }
}

// Any package may follow `%`, but a slip there is likeliest to be in one of these.
void check_compiler(const recipe::Catalog& catalog, const config::Toolchains& toolchains,
                    const std::string& name) {
    if (!catalog.providers(name).empty() || catalog.find(name) != nullptr) return;
    std::vector<std::string_view> known = catalog.tagged("compiler");
    for (const std::string_view package : std::vector(known))
        known.push_back(spec::legacy_compiler_name(package));
    for (const auto& toolchain : toolchains) known.emplace_back(toolchain.first);
    if (const std::string guess = did_you_mean(name, known); !guess.empty())
        throw Error(fmt::format("there is no compiler, toolchain or package '{}'", name), guess);
}

void check_node(const recipe::Catalog& catalog, const config::Toolchains& toolchains,
                const spec::Spec& node) {
    check_targets(node.arch.target);
    for (const spec::Edge& edge : node.edges) {
        check_virtuals(catalog, edge);
        if (edge.direct) check_compiler(catalog, toolchains, edge.spec.name);
    }
    if (!catalog.providers(node.name).empty()) return;

    const recipe::Recipe* recipe = catalog.find(node.name, node.repo);
    if (recipe == nullptr) {
        throw catalog.unknown(node.repo.empty() ? node.name : node.repo + "." + node.name);
    }
    if (!node.hash.empty()) return;  // an install may have variants that its recipe has lost
    for (const spec::Variant& variant : node.variants) {
        if (const auto error = variant_error(catalog, *recipe, variant)) throw Error(*error);
    }
}

}  // namespace

spec::Spec expand_toolchains(spec::Spec spec, const config::Toolchains& toolchains) {
    if (toolchains.empty()) return spec;
    std::vector<spec::Spec> expansions;
    std::erase_if(spec.edges, [&](const spec::Edge& edge) {
        const auto toolchain = toolchains.find(edge.spec.name);
        if (!edge.direct || toolchain == toolchains.end()) return false;
        for (spec::Edge& part : expansions.emplace_back(toolchain->second).edges) {
            part.propagate = part.propagate || edge.propagate;
        }
        return true;
    });
    for (spec::Edge& edge : spec.edges) {
        edge.spec = expand_toolchains(std::move(edge.spec), toolchains);
    }
    for (const spec::Spec& expansion : expansions) spec.constrain(expansion);
    return spec;
}

bool is_automatic_variant(std::string_view name) {
    return name == "patches" || name == "commit" || name == "dev_path";
}

std::span<const recipe::VariantDef> definitions_of(const recipe::Recipe& recipe,
                                                   std::string_view variant) {
    const auto is_it = [&](const recipe::VariantDef& other) { return other.name == variant; };
    const auto first = std::ranges::find_if(recipe.variants, is_it);
    return {first, std::find_if_not(first, recipe.variants.end(), is_it)};
}

bool can_provide(const recipe::Recipe& recipe, std::string_view name, const spec::Node* node) {
    const auto is_it = [&](recipe::SpecId id) { return recipe.specs[id].name == name; };
    return std::ranges::any_of(recipe.provides, [&](const recipe::ProvidesDef& directive) {
        return std::ranges::any_of(directive.virtuals, is_it) &&
               (node == nullptr || node->satisfies(recipe.specs[directive.when]));
    });
}

std::optional<Error> variant_error(const recipe::Catalog& catalog, const recipe::Recipe& recipe,
                                   const spec::Variant& variant) {
    if (variant.propagate || is_automatic_variant(variant.name)) return std::nullopt;
    const auto definitions = definitions_of(recipe, variant.name);
    if (definitions.empty()) {
        return Error(fmt::format("{} has no variant '{}'", recipe.name, variant.name),
                     variant_hint(recipe, variant));
    }
    std::optional<Error> error;
    for (const recipe::VariantDef& definition : definitions) {
        error = refusal(catalog, recipe, definition, variant);
        if (!error) break;
    }
    return error;
}

void check_names(const recipe::Catalog& catalog, const config::Toolchains& toolchains,
                 const spec::Spec& root) {
    if (root.name.empty()) throw Error(fmt::format("'{}' names no package", root.str()));
    for_each_node(root, [&](const spec::Spec& node) { check_node(catalog, toolchains, node); });
}

}  // namespace weft::solve

#include "build/recipe_record.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "recipe/index.hpp"

namespace weft::build {
namespace {

constexpr int recipe_record_version = 1;

std::string digest_of_facts(const std::set<std::string>& facts) {
    return hex(sha256(join(facts, "\n")));
}

// Of the directives, only those that apply to the node: a new version is no change to an old one.
nlohmann::json record_of(const recipe::Recipe& recipe, const spec::Node& node) {
    const auto applies = [&](const auto& each) { return node.satisfies(recipe.specs[each.when]); };
    std::set<std::string> build{std::string(recipe.code_hash)};
    for (const auto& each : recipe.versions) {
        if (each.version == node.version.str()) build.emplace(each.source_id);
    }
    for (const auto& each : recipe.resources) {
        if (applies(each)) build.emplace(each.source_id);
    }
    std::set<std::string> graph;
    for (const auto& each : recipe.variants) {
        if (applies(each)) graph.insert("+" + std::string(each.name));
    }
    for (const auto& each : recipe.dependencies) {
        if (each.types != spec::dep::test && applies(each))
            graph.insert("^" + recipe.specs[each.spec].name);
    }
    for (const auto& each : recipe.patches) {
        if (applies(each)) graph.insert(std::string(each.sha256).append(each.how));
    }
    return {{"version", recipe_record_version},
            {"build", digest_of_facts(build)},
            {"graph", digest_of_facts(graph)}};
}

// Null if the recipe is gone or does not load, which whoever needs it will say.
nlohmann::json present_record(const spec::Node& node, const recipe::Index& recipes) {
    try {
        const recipe::Recipe* recipe = recipes.find(node.name, node.repo);
        return recipe != nullptr ? record_of(*recipe, node) : nlohmann::json();
    } catch (const Error&) {
        return {};
    }
}

// No object if there is none that can be read: a warning is not worth a failed install.
nlohmann::json stored_record(const fs::path& folder) {
    try {
        const auto text = read_file_if_exists(folder / recipe_record_file);
        return nlohmann::json::parse(text.value_or(""), nullptr, false);
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

void write_recipe_record(const fs::path& folder, const spec::Node& node,
                         const recipe::Index& recipes) {
    if (const auto record = present_record(node, recipes); !record.is_null())
        write_file(folder / recipe_record_file, record.dump(2) + "\n");
}

RecipeChange recipe_change(const fs::path& folder, const spec::Node& node,
                           const recipe::Index& recipes) {
    auto then = stored_record(folder);
    if (!then.is_object() || then["version"] != recipe_record_version) return RecipeChange::none;
    auto now = present_record(node, recipes);
    if (now.is_null()) return RecipeChange::none;
    if (now["graph"] != then["graph"]) return RecipeChange::graph;
    return now["build"] != then["build"] ? RecipeChange::build : RecipeChange::none;
}

}  // namespace weft::build

#include "cli/output/recipe_json.hpp"

#include <array>
#include <map>
#include <set>

#include "cli/output/json.hpp"
#include "cli/recipe_queries.hpp"

namespace weft::cli {
namespace {

template <class Items, class Convert>
Json each(const Items& items, Convert convert) {
    auto list = Json::array();
    for (const auto& item : items) list.push_back(convert(item));
    return list;
}

// Converts each kind of directive.
struct Describe {
    const recipe::SpecTable& specs;

    Json operator()(recipe::SpecId id) const { return specs.text(id); }

    Json operator()(const recipe::VersionDef& v) const {
        return {{"version", v.version},
                {"preferred", v.preferred},
                {"deprecated", v.deprecated},
                {"source", v.source_id}};
    }
    Json operator()(const recipe::VariantDef::Value& v) const {
        return {{"value", v.text}, {"when", specs.text(v.when)}};
    }
    Json operator()(const recipe::VariantDef& v) const {
        constexpr std::array kinds{"bool", "single", "multi"};
        return {{"name", v.name},
                {"when", specs.text(v.when)},
                {"kind", kinds.at(static_cast<std::size_t>(v.kind))},
                {"default", v.defaults},
                {"values", v.open ? Json() : each(v.values, *this)},
                {"disjoint_sets", v.disjoint_sets},
                {"sticky", v.sticky},
                {"description", v.description}};
    }
    Json operator()(const recipe::PatchDef& p) const {
        return {{"sha256", p.sha256}, {"when", specs.text(p.when)}};
    }
    Json operator()(const recipe::DependencyDef& d) const {
        return {{"spec", specs.text(d.spec)},
                {"when", specs.text(d.when)},
                {"types", spec::deptype_names(d.types)},
                {"extends", d.extends},
                {"patches", each(d.patches, *this)}};
    }
    Json operator()(const recipe::ConflictDef& c) const {
        return {{"spec", specs.text(c.spec)}, {"when", specs.text(c.when)}, {"message", c.message}};
    }
    Json operator()(const recipe::RequirementDef& r) const {
        return {{r.exactly_one ? "one_of" : "any_of", each(r.alternatives, *this)},
                {"when", specs.text(r.when)},
                {"message", r.message}};
    }
    Json operator()(const recipe::ProvidesDef& p) const {
        return {{"virtuals", each(p.virtuals, *this)}, {"when", specs.text(p.when)}};
    }
    Json operator()(const recipe::LicenseDef& l) const {
        return {{"license", l.identifier}, {"when", specs.text(l.when)}};
    }
};

}  // namespace

std::string summary_json(const recipe::Recipe& recipe) {
    std::map<std::string_view, std::set<std::string_view>> by_type;
    for (const auto type : spec::deptype_names(spec::dep::all)) by_type.try_emplace(type);
    for (const auto& dependency : recipe.dependencies) {
        for (const auto type : spec::deptype_names(dependency.types)) {
            by_type[type].insert(name_in(recipe, dependency.spec));
        }
    }
    const auto* latest = preferred_version(recipe);
    return json_text({{"name", recipe.name},
                      {"latest_version", latest == nullptr ? "None" : latest->version},
                      {"versions", each(recipe.versions, [](const auto& v) { return v.version; })},
                      {"homepage", recipe.about.homepage},
                      {"file", recipe.file},
                      {"maintainers", recipe.about.maintainers},
                      {"dependencies", by_type}});
}

std::string directives_json(const recipe::Recipe& recipe) {
    const Describe describe{recipe.specs};
    return json_text({{"name", recipe.name},
                      {"namespace", recipe.repo},
                      {"file", recipe.file},
                      {"code_hash", recipe.code_hash},
                      {"description", recipe.about.description},
                      {"homepage", recipe.about.homepage},
                      {"maintainers", recipe.about.maintainers},
                      {"tags", recipe.tags},
                      {"licenses", each(recipe.about.licenses, describe)},
                      {"versions", each(recipe.versions, describe)},
                      {"variants", each(recipe.variants, describe)},
                      {"dependencies", each(recipe.dependencies, describe)},
                      {"conflicts", each(recipe.conflicts, describe)},
                      {"requirements", each(recipe.requirements, describe)},
                      {"provides", each(recipe.provides, describe)},
                      {"patches", each(recipe.patches, describe)}});
}

}  // namespace weft::cli

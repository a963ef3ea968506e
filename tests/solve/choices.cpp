#include "solve/choices.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace weft::solve {
namespace {

using recipe::Recipe;
using recipe::VariantDef;
using spec::Version;

// Of those that hold, the last. In these worlds a condition names only variants that sort earlier.
const VariantDef* definition_for(const Choice& choice, const Recipe& recipe,
                                 std::string_view name) {
    const VariantDef* found = nullptr;
    for (const VariantDef& each : recipe.variants) {
        if (each.name == name && choice.has(recipe.specs[each.when])) found = &each;
    }
    return found;
}

std::set<std::string_view> variant_names(const Recipe& recipe) {
    std::set<std::string_view> names;
    for (const VariantDef& each : recipe.variants) names.insert(each.name);
    return names;
}

std::vector<Choice> with_each_value(const std::vector<Choice>& choices, const Recipe& recipe,
                                    std::string_view name, const Kept& kept) {
    const std::string verb = "has the variant " + std::string(name);
    std::vector<Choice> result;
    for (const Choice& choice : choices) {
        const VariantDef* definition = definition_for(choice, recipe, name);
        if (definition == nullptr) {
            result.push_back(choice);
            if (kept.says(Cause::Kind::variant, recipe.name, verb)) continue;
            definition = &*std::ranges::find(recipe.variants, name, &VariantDef::name);
        }
        for (unsigned subset = 1; subset < 1U << definition->values.size(); ++subset) {
            std::set<std::string> values;
            for (std::size_t i = 0; i < definition->values.size(); ++i) {
                if ((subset >> i & 1U) != 0) values.emplace(definition->values[i].text);
            }
            if (values.size() > 1 && definition->kind != spec::Variant::Kind::multi) continue;
            result.emplace_back(choice).values.emplace(name, std::move(values));
        }
    }
    return result;
}

std::vector<Choice> builds(const Recipe& recipe, std::set<Version> versions,
                           const std::vector<Choice>& existing, const Kept& kept) {
    std::vector<Choice> choices;
    if (versions.empty() ? !kept.says(Cause::Kind::deprecated, recipe.name, "has only")
                         : !kept.says(Cause::Kind::must_exist, recipe.name)) {
        for (const Choice& each : existing) versions.insert(each.version);
        if (versions.empty())
            choices.push_back({.version = Version::parse("0"), .is_versionless = true});
    }
    for (const Version& version : versions) choices.push_back({.version = version});
    for (const std::string_view name : variant_names(recipe)) {
        choices = with_each_value(choices, recipe, name, kept);
    }
    return choices;
}

Choice external_choice(const spec::Spec& written, const Recipe& recipe) {
    Choice choice{Choice::Source::external, written.versions.single().value()};
    for (const spec::Variant& variant : written.variants) {
        if (!variant_names(recipe).contains(variant.name)) throw Malformed(written.str());
        choice.values[variant.name] = {variant.values.begin(), variant.values.end()};
    }
    // Here Spack takes the first definition that holds, and not the last.
    for (const VariantDef& each : recipe.variants) {
        if (choice.values.contains(each.name) || !choice.has(recipe.specs[each.when])) continue;
        for (const auto value : each.defaults) choice.values[std::string(each.name)].emplace(value);
    }
    return choice;
}

// Ranks count every version that is known, also those that only an install or an external has.
void rank_versions(std::vector<Choice>& choices, std::set<Version> known, const Recipe& recipe,
                   const config::Package& settings) {
    const auto is_marked = [&](const Version& version, bool recipe::VersionDef::*mark) {
        return std::ranges::any_of(recipe.versions, [&](const recipe::VersionDef& each) {
            return each.*mark && Version::parse(each.version) == version;
        });
    };
    for (const Choice& choice : choices) known.insert(choice.version);
    std::vector<Version> order(known.rbegin(), known.rend());
    std::stable_partition(order.begin(), order.end(), [&](const Version& each) {
        return is_marked(each, &recipe::VersionDef::preferred);
    });
    for (const spec::VersionSet& wish : settings.versions) {
        const auto matches = [&](const Version& each) { return wish.contains(each); };
        if (std::ranges::none_of(order, matches)) throw Malformed(wish.str());
        std::stable_partition(order.begin(), order.end(), matches);
    }
    for (Choice& choice : choices) {
        choice.is_deprecated = choice.source != Choice::Source::external &&
                               is_marked(choice.version, &recipe::VersionDef::deprecated);
        choice.version_cost = std::ranges::find(order, choice.version) - order.begin() +
                              (choice.is_deprecated ? std::ssize(order) : 0);
    }
}

}  // namespace

bool Choice::has(const spec::Spec& attributes) const {
    return (is_versionless ? attributes.versions.is_any()
                           : attributes.versions.contains(version)) &&
           std::ranges::all_of(attributes.variants, [&](const spec::Variant& wanted) {
               const auto own = values.find(wanted.name);
               return own != values.end() && std::ranges::includes(own->second, wanted.values);
           });
}

std::string Choice::str() const {
    std::string text = "@" + version.str();
    for (const auto& [name, chosen] : values) text += " " + name + "=" + join(chosen, ",");
    return text + (source == Source::external ? " (external)" : "");
}

Choice choice_of(const spec::Node& node) {
    Choice choice{node.external ? Choice::Source::external : Choice::Source::installed,
                  node.version};
    for (const spec::Variant& variant : node.variants) {
        choice.values[variant.name] = {variant.values.begin(), variant.values.end()};
    }
    return choice;
}

const config::Package& settings_for(std::string_view name, const Stage& stage) {
    static const config::Package none;
    const auto& named = stage.problem().packages.named;
    const auto found = named.find(name);
    return found == named.end() ? none : found->second;
}

std::vector<Choice> choices_for(const Recipe& recipe, const Stage& stage, const Kept& kept) {
    const config::Package& settings = settings_for(recipe.name, stage);
    const config::Concretizer& concretizer = stage.problem().concretizer;
    if (recipe.versions.empty()) throw Malformed(std::string(recipe.name));

    std::set<Version> declared;
    std::vector<Choice> choices;
    for (const recipe::VersionDef& each : recipe.versions) {
        if (each.deprecated && !concretizer.allow_deprecated) continue;
        declared.insert(Version::parse(each.version));
    }
    for (const config::External& external : settings.externals) {
        choices.push_back(external_choice(external.spec, recipe));
    }
    for (const spec::NodePtr& node : stage.problem().installed(recipe.name)) {
        if (concretizer.reuse == config::Concretizer::Reuse::none) break;
        choices.emplace_back(choice_of(*node)).install = node;
    }
    if (settings.buildable.value_or(true) || !kept.says(Cause::Kind::not_buildable, recipe.name)) {
        const std::vector<Choice> built = builds(recipe, declared, choices, kept);
        choices.insert(choices.begin(), built.begin(), built.end());
    }

    for (Choice& choice : choices) {
        for (const std::string_view name : variant_names(recipe)) {
            const VariantDef* definition = definition_for(choice, recipe, name);
            if (definition != nullptr) choice.variants.push_back(definition);
        }
    }
    rank_versions(choices, std::move(declared), recipe, settings);
    return choices;
}

}  // namespace weft::solve

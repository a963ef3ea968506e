#include "cli/recipe_queries.hpp"

#include <algorithm>
#include <tuple>

#include "base/terminal.hpp"

namespace weft::cli {

std::string_view name_in(const recipe::Recipe& recipe, recipe::SpecId id) {
    auto text = recipe.specs.text(id);
    text = text.substr(0, text.find_first_of("@+~%^/ "));
    return text.substr(text.rfind('.') + 1);  // without a namespace
}

const recipe::VersionDef* preferred_version(const recipe::Recipe& recipe) {
    // Of equals this gives the first, which is the newest.
    const auto best = std::ranges::max_element(recipe.versions, {}, [](const auto& each) {
        const auto version = spec::Version::parse(each.version);
        return std::tuple(each.preferred, !each.deprecated, !version.is_develop(),
                          !version.is_prerelease());
    });
    return best == recipe.versions.end() ? nullptr : &*best;
}

const recipe::Recipe* find_or_warn(const recipe::Index& index, std::string_view name,
                                   std::string_view repo) {
    try {
        return index.find(name, repo);
    } catch (const Error& error) {
        warn(error.what());
        return nullptr;
    }
}

}  // namespace weft::cli

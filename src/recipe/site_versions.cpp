#include "recipe/site_versions.hpp"

#include <algorithm>

namespace weft::recipe {

std::vector<VersionDef> site_versions(const Recipe& recipe, const config::Packages& packages) {
    std::vector<VersionDef> versions = recipe.versions;
    const config::Package* settings = packages.find(recipe.name);
    if (settings == nullptr) return versions;

    const auto number = [](const VersionDef& each) { return spec::Version::parse(each.version); };
    for (const config::SiteSource& source : settings->sources) {
        auto at = std::ranges::lower_bound(versions, source.version, std::greater(), number);
        if (at == versions.end() || number(*at) != source.version) {
            at = versions.insert(at, {.version = source.version.str()});
        }
        at->preferred = source.preferred.value_or(at->preferred);
        at->deprecated = source.deprecated.value_or(at->deprecated);
        at->commit = source.commit;
        at->from_git = source.from_git;
        at->source_id = source.id;
        at->place = {source.origin.file, static_cast<std::uint32_t>(source.origin.line)};
    }
    return versions;
}

}  // namespace weft::recipe

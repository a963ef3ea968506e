#include "recipe/lint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

// Words that projects put on what comes before a release. Only alpha, beta and rc sort that way.
constexpr std::array<std::string_view, 10> early_words{"pre",      "preview", "prerelease", "dev",
                                                       "snapshot", "nightly", "candidate",  "alpha",
                                                       "beta",     "rc"};

bool is_letter(char c) {
    return std::isalpha(static_cast<unsigned char>(c)) != 0;
}

// The 2.0.0 of 2.0.0-preview.1; empty if no such word follows the numbers.
std::string_view release_awaited_by(std::string_view version) {
    const auto word = std::ranges::find_if(version, is_letter);
    const auto suffix = to_lower({word, std::find_if_not(word, version.end(), is_letter)});
    if (std::ranges::find(early_words, suffix) == early_words.end()) return {};
    const std::string_view numbers(version.begin(), word);
    return numbers.substr(0, numbers.find_last_not_of(".-_") + 1);
}

std::string doubt_at(const Place& place, const std::string& what, const std::string& hint) {
    return fmt::format("{}:{}: {}{}{}", place.file, place.line, what, hint.empty() ? "" : "; ",
                       hint);
}

// A base class's directives serve many recipes, and an old recipe's languages have no line.
bool is_written_in(const Recipe& recipe, const Place& place) {
    return place.line > 0 && place.file == recipe.file;
}

void doubt_conditions(const Recipe& recipe, std::vector<std::string>& doubts) {
    std::vector<std::string_view> known{"patches", "commit", "dev_path"};
    for (const VariantDef& variant : recipe.variants) known.push_back(variant.name);
    const auto read = [&](const auto& directives) {
        for (const auto& directive : directives) {
            if (!is_written_in(recipe, directive.place)) continue;
            const spec::Spec& when = recipe.specs[directive.when];
            if (!when.name.empty() && when.name != recipe.name) continue;
            for (const spec::Variant& variant : when.variants) {
                if (std::ranges::count(known, variant.name) > 0) continue;
                doubts.push_back(doubt_at(directive.place,
                                          fmt::format("this never applies: {} has no variant '{}'",
                                                      recipe.name, variant.name),
                                          did_you_mean(variant.name, known)));
            }
        }
    };
    read(recipe.variants);
    read(recipe.dependencies);
    read(recipe.conflicts);
    read(recipe.requirements);
    read(recipe.provides);
    read(recipe.patches);
}

}  // namespace

std::vector<std::string> unknown_names(const std::vector<const Recipe*>& recipes,
                                       const Index& index) {
    std::vector<std::string_view> known = index.names();
    std::ranges::copy(index.virtuals(), std::back_inserter(known));
    std::ranges::sort(known);
    std::vector<std::string> doubts;
    for (const Recipe* recipe : recipes) {
        for (const DependencyDef& directive : recipe->dependencies) {
            if (!is_written_in(*recipe, directive.place)) continue;
            const std::string_view name = recipe->specs[directive.spec].name;
            if (std::ranges::binary_search(known, name)) continue;
            doubts.push_back(doubt_at(directive.place,
                                      fmt::format("no repository has the dependency '{}'", name),
                                      did_you_mean(name, known)));
        }
        doubt_conditions(*recipe, doubts);
    }
    // A directive in a loop is said once.
    std::set<std::string> seen;
    std::erase_if(doubts, [&](const std::string& doubt) { return !seen.insert(doubt).second; });
    return doubts;
}

std::vector<std::string> lint(const Recipe& recipe) {
    std::vector<std::string> doubts;
    for (auto at = recipe.versions.begin(); at != recipe.versions.end(); ++at) {
        const auto release = release_awaited_by(at->version);
        if (release.empty() || at->deprecated) continue;
        // The list is newest first, so a release that comes later in it loses.
        if (std::ranges::count(at, recipe.versions.end(), release, &VersionDef::version) > 0) {
            doubts.push_back(fmt::format(
                "{}:{}: {} counts as newer than {}: only alpha, beta and rc mark a pre-release",
                at->place.file, at->place.line, at->version, release));
        }
    }
    return doubts;
}

std::vector<std::string> lint(const Repository& repository) {
    std::vector<std::string> doubts;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(repository.packages(), ignored)) {
        if (repository.package_in(entry.path().filename().string()).empty() &&
            fs::exists(entry.path() / "package.py")) {
            doubts.push_back(entry.path().string() +
                             ": this recipe is ignored: name its folder with letters, digits and "
                             "underscores, as in py_numpy");
        }
    }
    std::ranges::sort(doubts);
    return doubts;
}

}  // namespace weft::recipe

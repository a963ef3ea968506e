#include "recipe/lint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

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

}  // namespace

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

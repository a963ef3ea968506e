#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/file_url.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/authoring.hpp"
#include "cli/confirm.hpp"
#include "cli/context/context.hpp"
#include "cli/editor.hpp"
#include "cli/installs/gathering.hpp"
#include "cli/recipe_queries.hpp"
#include "cli/words.hpp"

namespace weft::cli {
namespace {

using NewestFirst = std::set<spec::Version, std::greater<>>;

struct Release {
    std::string version;
    source::Source source;  // with the recipe's checksum, if it has one
    bool matches = false;   // that checksum
    std::string sha256;     // empty if it could not be had
};

std::string qualified_name(const recipe::Recipe& recipe) {
    return fmt::format("{}.{}", recipe.repo, recipe.name);
}

// From one page, with no link followed, and from the mirrors that are folders.
NewestFirst listed_versions(Context& context, const recipe::Recipe& recipe) {
    nlohmann::json question{{"recipe", qualified_name(recipe)}};
    const std::string url = ask_authoring(context, "page", question).at("url");
    question["mirrors"] = nlohmann::json::array();
    for (const std::string& mirror : fetching_job(context).places.mirrors) {
        if (const auto folder = local_path(mirror)) question["mirrors"].push_back(folder->string());
    }
    std::variant<Download, source::Failure> page = source::Failure();
    if (is_remote(url)) {
        page = download_afresh(context, {.name = "a list of releases", .urls = {url}});
        if (const auto* failure = std::get_if<source::Failure>(&page)) warn(failure->message);
    }
    const auto* download = std::get_if<Download>(&page);
    question["listing"] =
        (download != nullptr ? download->file : local_path(url).value_or("")).string();
    NewestFirst versions;
    const auto answer = ask_authoring(context, "listed", question);
    for (const auto& text : answer.at("versions"))
        versions.insert(spec::Version::parse(text.get<std::string>()));
    return versions;
}

NewestFirst declared_downloads(const recipe::Recipe& recipe) {
    NewestFirst versions;
    for (const auto& each : recipe.versions) {
        if (!each.from_git) versions.insert(spec::Version::parse(each.version));
    }
    return versions;
}

void measure_release(Context& context, Release& release) {
    // With its checksum first, since a mirror may know the file by that alone.
    source::Source source = release.source;
    auto result = download_afresh(context, source);
    release.matches = !source.checksum.empty() && std::holds_alternative<Download>(result);
    if (const auto* failure = std::get_if<source::Failure>(&result);
        failure != nullptr && !failure->unavailable && !source.checksum.empty()) {
        source.checksum.clear();
        result = download_afresh(context, source);
    }
    if (const auto* failure = std::get_if<source::Failure>(&result))
        return print_error(failure->message, failure->hint);
    const auto& download = std::get<Download>(result);
    info(fmt::format("{} from {}", source.name, download.from));
    release.sha256 = download.sha256;
    keep_download(context, download, source);
}

std::vector<Release> measure_releases(Context& context, const recipe::Recipe& recipe,
                                      const NewestFirst& versions) {
    std::vector<std::string> texts;
    for (const auto& version : versions) texts.push_back(version.str());
    const auto located =
        ask_authoring(context, "locate", {{"recipe", qualified_name(recipe)}, {"versions", texts}});
    std::vector<Release> releases;
    for (const auto& text : texts) {
        const auto& place = located.at(text);
        releases.push_back({text,
                            {.name = fmt::format("{}-{}", recipe.name, text),
                             .package = std::string(recipe.name),
                             .urls = place.at("urls"),
                             .checksum = place.at("checksum"),
                             .extension = place.at("extension"),
                             .expand = place.at("expand")}});
        measure_release(context, releases.back());
    }
    return releases;
}

bool differs_from_recipe(const Release& release) {
    return !release.source.checksum.empty() && !release.sha256.empty() && !release.matches;
}

void print_verdicts(const std::vector<Release>& releases) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& each : releases) {
        if (each.sha256.empty()) continue;
        const auto verdict =
            differs_from_recipe(each) ? "[x] " + each.sha256 : "[-] No previous checksum";
        rows.push_back({each.version, each.matches ? "[=] Correct" : verdict});
    }
    fmt::print("{}", table(rows));
    info(fmt::format("verified {} of {}", std::ranges::count(releases, true, &Release::matches),
                     releases.size()));
}

// The line is left to its author: a file that has changed is not to be trusted unasked.
void warn_of_other_checksum(const recipe::Recipe& recipe, const Release& release) {
    const auto declared =
        std::ranges::find(recipe.versions, release.version, &recipe::VersionDef::version);
    if (declared == recipe.versions.end() || !differs_from_recipe(release)) return;
    warn(fmt::format(
        "{} has another checksum at {}:{}; if the file is meant to have changed, edit that line",
        release.version, declared->place.file, declared->place.line));
}

std::string version_directive(const Release& release) {
    return fmt::format(R"(version("{}", sha256="{}"{}))", release.version, release.sha256,
                       release.source.expand ? "" : ", expand=False");
}

void add_releases(Context& context, const recipe::Recipe& recipe,
                  const std::vector<Release>& releases) {
    auto directives = nlohmann::json::object();
    for (const auto& each : releases) {
        if (!each.sha256.empty() &&
            std::ranges::count(recipe.versions, each.version, &recipe::VersionDef::version) == 0)
            directives[each.version] = version_directive(each);
    }
    const fs::path file = fs::canonical(recipe.file);
    if (!directives.empty()) {
        const auto answer = ask_authoring(
            context, "add",
            {{"file", file.string()}, {"name", recipe.name}, {"directives", directives}});
        write_file(file, answer.at("text").get<std::string>(), fs::status(file).permissions(),
                   Durable::yes);
    }
    info(fmt::format("added {} to {}", plural(directives.size(), "version"), file.string()));
}

int run_checksum(Arguments& args, Context& context) {
    std::string package;
    std::vector<std::string> words;
    bool batch = false;
    bool latest = false;
    bool preferred = false;
    bool add = false;
    bool verify = false;
    args.example("weft checksum --add-to-package hwloc 2.12.0");
    args.example("weft checksum --verify hwloc@2.9:");
    args.flag("-a,--add-to-package", add, "write the new versions into the recipe");
    args.flag("--verify", verify, "compare with the recipe's checksums");
    args.exclusive({"--add-to-package", "--verify"});
    args.flag("-l,--latest", latest, "take the newest version that is listed");
    args.flag("-p,--preferred", preferred, "take the recipe's preferred version");
    args.flag("-b,--batch", batch, "ask nothing, and open no editor");
    args.positional("PACKAGE", package, "its name, and perhaps a range", Presence::required);
    args.positional("VERSION", words, "by default all that are listed; with --verify, declared");
    args.parse();
    const bool may_ask = !batch && ::isatty(STDIN_FILENO) != 0;

    const auto wanted = one_spec({package}, args);
    const auto& recipe = context.index().get(wanted.name, wanted.repo);
    if (add) {
        if (auto error = why_frozen(*chosen_repository(context, {}, std::string(recipe.repo))))
            throw std::move(*error);
    }
    NewestFirst versions;
    for (const auto& word : words) versions.insert(spec::Version::parse(word));
    if (const auto* best = preferred ? preferred_version(recipe) : nullptr)
        versions.insert(spec::Version::parse(best->version));
    if (latest || versions.empty()) {
        auto found =
            verify && !latest ? declared_downloads(recipe) : listed_versions(context, recipe);
        std::erase_if(found, [&](const auto& each) { return !wanted.versions.contains(each); });
        if (found.empty())
            throw Error("found no release of " + wanted.str(), "name the versions after it");
        versions.insert(found.begin(), latest ? std::next(found.begin()) : found.end());
        std::string listing;
        for (const auto& each : versions) listing += "\n  " + each.str();
        if (may_ask && !latest && versions.size() > 1)
            confirm("downloading", "downloaded", listing);
    }

    const auto releases = measure_releases(context, recipe, versions);
    if (verify) print_verdicts(releases);
    for (const auto& each : releases) {
        if (!verify && !each.sha256.empty()) fmt::print("    {}\n", version_directive(each));
    }
    for (const auto& each : releases) warn_of_other_checksum(recipe, each);
    if (add) add_releases(context, recipe, releases);
    if (add && may_ask) edit_file(recipe.file);
    if (verify && std::ranges::any_of(releases, differs_from_recipe))
        throw Error("a file does not have the recipe's checksum");
    return std::ranges::count(releases, "", &Release::sha256) > 0 ? 1 : 0;
}

}  // namespace

extern const Command checksum_command{"checksum", "compute the checksums of a package's releases",
                                      run_checksum};

}  // namespace weft::cli

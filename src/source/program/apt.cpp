#include "source/program/apt.hpp"

#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

using Options = std::map<std::string, std::string>;  // names in lower case, which apt ignores

std::string ask(std::vector<std::string> argv) {
    if (!which(argv.front())) return {};
    return capture({.argv = std::move(argv)}, {.timeout = std::chrono::seconds(60)}).out;
}

Options acquire_options() {
    Options options;
    const std::string dump =
        ask({"apt-config", "dump", "--no-empty", "--format", "%f=%v%n", "Acquire"});
    for (const auto line : split_lines(dump)) {
        if (const auto parts = split_once(line, '='))
            options[to_lower(parts->first)] = parts->second;
    }
    return options;
}

// Lines of "URI release component". Without --no-release-info, apt would list only what `apt-get
// update` has downloaded. Hiding those lists saves the second that it takes to parse them.
std::string configured_targets() {
    return ask({"apt-get", "indextargets", "--no-release-info", "--format",
                "$(REPO_URI) $(RELEASE) $(COMPONENT)", "-oDir::State::lists=/dev/null",
                "-oDir::State::status=/dev/null",
                "-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache="});
}

// The most specific setting wins, and https falls back on those of http.
std::optional<std::string> proxy_for(const std::string& address, const Options& options) {
    const Url url = Url::parse(address);
    const std::string own = "acquire::" + url.scheme + "::proxy";
    const std::string plain = url.scheme == "https" ? "acquire::http::proxy" : own;
    for (const auto& name : {own + "::" + url.host, plain + "::" + url.host, own, plain}) {
        if (const auto found = options.find(name); found != options.end()) {
            return found->second == "DIRECT" ? "" : found->second;
        }
    }
    return {};
}

// Debian's cloud images name their archive through a file that lists mirrors.
std::vector<std::string> addresses_of(std::string_view repository) {
    constexpr std::string_view list_scheme = "mirror+file:";
    if (!repository.starts_with(list_scheme)) return {std::string(repository)};
    if (repository.ends_with('/')) repository.remove_suffix(1);
    const std::string list =
        read_file_if_exists(repository.substr(list_scheme.size())).value_or("");
    std::vector<std::string> addresses;
    for (const auto line : split_lines(list)) {
        const auto words = split_words(line);
        if (!words.empty() && !words[0].starts_with('#')) addresses.emplace_back(words[0]);
    }
    return addresses;
}

bool has_component(const AptArchive& archive, std::string_view component) {
    return std::count(archive.components.begin(), archive.components.end(), component) > 0;
}

}  // namespace

std::optional<std::string> pool_path(std::string_view url) {
    const auto at = url.rfind("/pool/");
    if (at == std::string_view::npos) return {};
    const std::string_view path = url.substr(at + 1);
    const auto parts = split(path, '/');  // pool, component, initial, package, file
    if (parts.size() != 5 || !parts[3].starts_with(parts[2])) return {};
    return std::string(path);
}

std::vector<AptArchive> apt_archives() {
    const std::string targets = configured_targets();
    const Options options = acquire_options();

    std::vector<AptArchive> archives;
    for (const auto line : split_lines(targets)) {
        const auto fields = split_words(line);
        // A security archive lays its pool out differently.
        if (fields.size() != 3 || fields[1].ends_with("-security")) continue;
        for (const auto& address : addresses_of(fields[0])) {
            auto archive = std::find_if(archives.begin(), archives.end(),
                                        [&](const auto& known) { return known.url == address; });
            if (archive == archives.end()) {
                archive = archives.insert(
                    archive, {address, proxy_for(address, options), {}, std::string(fields[0])});
            }
            if (!has_component(*archive, fields[2])) archive->components.emplace_back(fields[2]);
        }
    }
    return archives;
}

std::vector<AptArchive> apt_archives(std::string_view pool_path) {
    const std::string_view component = split(pool_path, '/').at(1);
    auto archives = apt_archives();
    std::erase_if(archives,
                  [&](const auto& archive) { return !has_component(archive, component); });
    return archives;
}

}  // namespace weft::source

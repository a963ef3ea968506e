#include "recipe/repository.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/file.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "config/yaml.hpp"

namespace weft::recipe {
namespace {

constexpr std::pair newest_api{2, 5};

bool is_word(std::string_view text, std::string_view also = {}) {
    return !text.empty() && std::ranges::all_of(text, [&](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
               also.find(c) != std::string_view::npos;
    });
}

void read_api(const config::Value& value, Repository& repository) {
    const std::string_view text = value.text();
    const auto parts = text.starts_with('v') ? split_once(text.substr(1), '.') : std::nullopt;
    const auto major = parts ? parse_number<int>(parts->first) : std::nullopt;
    const auto minor = parts ? parse_number<int>(parts->second) : std::nullopt;
    if (!major || !minor || *major < 1) {
        throw value.error(fmt::format("'{}' is no version of the package API", text),
                          "write it as v2.2");
    }
    repository.api_major = *major;
    repository.api_minor = *minor;
    if (std::pair(repository.api_major, repository.api_minor) > newest_api) {
        throw value.error(fmt::format("these recipes need package API {}, and weft has v{}.{}",
                                      text, newest_api.first, newest_api.second),
                          "use an older release of the repository, or a newer weft");
    }
}

std::vector<fs::path> unlisted_repositories(const fs::path& folder) {
    // Where upstream's recipes were before it had an index: in spack-packages, and in Spack itself.
    for (const auto* place :
         {".", "repos/spack_repo/builtin", "repos/builtin", "var/spack/repos/builtin"}) {
        if (fs::exists(folder / place / "repo.yaml")) return {folder / place};
    }
    // What `repo create` was given.
    std::vector<fs::path> made;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder / "spack_repo", ignored)) {
        if (fs::exists(entry.path() / "repo.yaml")) made.push_back(entry.path());
    }
    std::ranges::sort(made);
    return made.empty() ? std::vector{folder} : made;
}

}  // namespace

Repository Repository::read(const fs::path& root) {
    Repository repository{.root = normal_path(fs::absolute(root))};
    const auto file = repository.root / "repo.yaml";
    const auto text = read_file_if_exists(file);
    if (!text) {
        throw Error(fmt::format(
            "{} is not a repository of recipes: {}", repository.root.string(),
            fs::is_directory(root) ? "it has no repo.yaml" : "there is no such folder"));
    }
    const auto document = config::parse_yaml(*text, {file});
    const auto& settings = document.required("repo");

    const auto& name = settings.required("namespace");
    repository.name = name.text();
    if (const auto* api = settings.find("api")) read_api(*api, repository);
    const auto also = repository.api_major < 2 ? "-" : "";
    const auto parts = split(repository.name, '.');
    if (parts.empty() || !std::ranges::all_of(parts, [&](auto p) { return is_word(p, also); })) {
        throw name.error(fmt::format("'{}' cannot be a namespace", repository.name),
                         "use letters, digits and underscores, with dots between the parts");
    }
    if (const auto* subdirectory = settings.find("subdirectory")) {
        repository.subdirectory = subdirectory->text();
        if (repository.api_major >= 2 && !is_word(repository.subdirectory)) {
            throw subdirectory->error("the subdirectory must be the name of a Python package");
        }
    }
    return repository;
}

std::string Repository::package_in(std::string_view folder) const {
    if (api_major < 2)
        return is_word(folder, "-") && folder != "__pycache__" ? std::string(folder) : "";
    if (!is_word(folder) || folder.starts_with("__")) return "";
    // An underscore goes before what Python cannot import: `_7zip`, `_pass`.
    if (folder.starts_with('_')) folder.remove_prefix(1);
    return replace_all(folder, "_", "-");
}

std::vector<Repository> repositories_in(const fs::path& folder) {
    const auto file = folder / "spack-repo-index.yaml";
    const auto text = fs::exists(folder / "repo.yaml") ? std::nullopt : read_file_if_exists(file);
    std::vector<Repository> repositories;
    if (!text) {
        for (const fs::path& root : unlisted_repositories(folder))
            repositories.push_back(Repository::read(root));
        return repositories;
    }
    const auto document = config::parse_yaml(*text, {file});
    for (const auto& path : document.required("repo_index").required("paths").texts()) {
        repositories.push_back(Repository::read(folder / path));
    }
    return repositories;
}

std::vector<Repository> layered(const std::vector<Repository>& repositories) {
    std::vector<Repository> kept;
    for (Repository each : repositories) {
        const auto is_successor = [&](const Repository& other) {
            return other.name == each.name && other.api_major > 1;
        };
        if (each.api_major == 1 && std::ranges::any_of(repositories, is_successor))
            each.name += "_v1";
        if (std::ranges::count(kept, each.name, &Repository::name) == 0)
            kept.push_back(std::move(each));
    }
    return kept;
}

}  // namespace weft::recipe

#include "config/settings.hpp"

#include "base/digest.hpp"
#include "config/idle.hpp"
#include "config/legacy.hpp"
#include "config/section.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;

std::string text_or_empty(const Value& map, std::string_view key) {
    const Value* value = map.find(key);
    return value != nullptr ? value->text() : "";
}

std::vector<std::filesystem::path> read_stages(const Section& section, const Value& stages) {
    std::vector<std::filesystem::path> folders;
    for (const Value& stage : stages.one_or_more()) {
        try {
            folders.push_back(section.path(stage));
        } catch (const UnsetVariable&) {
            continue;  // such as a scratch folder that only batch jobs have
        }
    }
    return folders;
}

// `repos` was once a list of paths.
void name_listed_repos(Value& repos) {
    if (!repos.is(Kind::list)) return;
    repos.kind = Kind::map;
    for (Value& repo : repos.items) {
        repo.key = repo.text();
        repo.key_at = repo.at;
    }
}

Repo read_repo(Section& section, const Value& entry, const Home& home) {
    Repo repo{.name = entry.key, .scope = entry.source->scope, .origin = entry.origin()};
    if (!entry.is(Kind::map)) {
        repo.path = section.path(entry);
        return repo;
    }
    section.check_keys(entry, {"git", "branch", "tag", "commit", "destination", "paths"});
    repo.git = entry.required("git").text();
    repo.branch = text_or_empty(entry, "branch");
    repo.tag = text_or_empty(entry, "tag");
    repo.commit = text_or_empty(entry, "commit");
    if (const Value* paths = entry.find("paths")) repo.paths = paths->texts();
    const Value* destination = entry.find("destination");
    repo.path = destination != nullptr ? section.path(*destination) : default_clone(home, repo);
    return repo;
}

}  // namespace

Settings read_settings(const Scopes& scopes) {
    const Value stage = Value::of(scopes.home.stage);
    Section section(scopes, "config", Value::map({Value::list({stage}).named("build_stage")}));
    const Value& root = section.root();
    refuse_unknown_config_keys(root);
    Settings settings{
        .install_root = scopes.home.data / "store",
        .test_stage = scopes.home.data / "test",
        .source_cache = scopes.home.cache / "sources",
        .misc_cache = scopes.home.cache,
    };
    if (const Value* tree = root.find("install_tree")) {
        section.check_keys(*tree, {"root", "padded_length", "projections"});
        if (const Value* folder = tree->find("root"))
            settings.install_root = section.path(split_padding(*folder).folder);
    }
    if (const Value* stages = root.find("build_stage"))
        settings.build_stage = read_stages(section, *stages);
    if (settings.build_stage.empty()) settings.build_stage = {scopes.home.stage};
    if (const Value* value = root.find("test_stage")) settings.test_stage = section.path(*value);
    if (const Value* value = root.find("source_cache"))
        settings.source_cache = section.path(*value);
    if (const Value* value = root.find("misc_cache")) settings.misc_cache = section.path(*value);
    if (const Value* value = root.find("build_jobs")) settings.build_jobs = value->integer(1);
    if (const Value* value = root.find("connect_timeout"))
        settings.connect_timeout = value->integer(0);
    if (const Value* value = root.find("binary_index_ttl"))
        settings.binary_index_ttl = value->integer(0);
    if (const Value* value = root.find("deprecated")) settings.deprecated = value->boolean();
    return settings;
}

std::filesystem::path default_clone(const Home& home, const Repo& repo) {
    const std::string identity = repo.git + '\n' + repo.name;
    return home.data / "repos" / short_digest(identity, 7);
}

std::vector<Repo> read_repos(const Scopes& scopes) {
    Section section(scopes, "repos", Value::map({Value::of("").named("weft")}), name_listed_repos);
    std::vector<Repo> repos;
    for (const Value& entry : section.root().entries()) {
        repos.push_back(entry.source ? read_repo(section, entry, scopes.home)
                                     : Repo{.name = entry.key,
                                            .path = scopes.embedded_repo,
                                            .embedded = true,
                                            .scope = "defaults",
                                            .origin = entry.origin()});
    }
    return repos;
}

}  // namespace weft::config

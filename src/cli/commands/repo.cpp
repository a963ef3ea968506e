#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/file.hpp"
#include "base/showing.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/output/json.hpp"
#include "config/edit.hpp"
#include "config/place.hpp"
#include "config/settings.hpp"
#include "recipe/clone.hpp"
#include "recipe/index.hpp"
#include "recipe/lint.hpp"

namespace weft::cli {
namespace {

constexpr auto upstream_name = "spack-packages";
constexpr auto upstream_url = "https://github.com/spack/spack-packages";
constexpr auto upstream_release = "v2026.06.0";

recipe::Network network(const Context& context) {
    return context.offline() ? recipe::Network::offline : recipe::Network::allowed;
}

void add_ref_options(Arguments& args, config::Repo& repo) {
    args.option("-b,--branch", "BRANCH", repo.branch, "follow this branch");
    args.option("-t,--tag", "TAG", repo.tag, "stay at this tag");
    args.option("-c,--commit", "COMMIT", repo.commit, "stay at this commit");
    args.exclusive({"--branch", "--tag", "--commit"});
}

bool has_ref(const config::Repo& repo) {
    return !(repo.branch + repo.tag + repo.commit).empty();
}

// What an entry holds now, without cloning; nothing if it cannot be read.
std::vector<recipe::Repository> peek(const config::Repo& entry, std::string* why = nullptr) {
    try {
        if (!entry.git.empty() && !fs::exists(entry.path)) return {};
        return recipe::open_repositories(entry, recipe::Network::offline);
    } catch (const Error& error) {
        if (why != nullptr) *why = error.what();
        return {};
    }
}

// The namespace that specs know a repository by, among all those of the settings.
std::string namespace_of(const recipe::Repository& repository, Context& context) {
    std::vector all{repository};
    for (const auto& entry : context.repos())
        std::ranges::move(peek(entry), std::back_inserter(all));
    return recipe::layered(all).front().name;
}

// By its name in the settings, its namespace or its path.
const config::Repo& entry_called(const std::string& word, Context& context) {
    const auto& entries = context.repos();
    auto found = std::ranges::find(entries, word, &config::Repo::name);
    if (found == entries.end()) {
        const auto path = fs::weakly_canonical(word);
        found = std::ranges::find_if(entries, [&](const config::Repo& entry) {
            return fs::weakly_canonical(entry.path) == path ||
                   std::ranges::any_of(peek(entry), [&](const recipe::Repository& repository) {
                       return namespace_of(repository, context) == word ||
                              fs::weakly_canonical(repository.root) == path;
                   });
        });
    }
    if (found != entries.end()) return *found;
    std::vector<std::string_view> names;
    names.reserve(entries.size());
    for (const auto& entry : entries) names.emplace_back(entry.name);
    const std::string guess = did_you_mean(word, names);
    throw Error(fmt::format("there is no repository '{}'", word),
                guess.empty() ? "`weft repo list` shows them all" : guess);
}

void refuse_clashes(const config::Repo& added, const std::vector<recipe::Repository>& repositories,
                    Context& context) {
    for (const auto& repository : repositories) {
        if (repository.embedded()) throw Error("the namespace 'weft' is the embedded repository's");
    }
    for (const auto& entry : context.repos()) {
        const auto others = peek(entry);
        const bool same_namespace = std::ranges::any_of(repositories, [&](const auto& repository) {
            return std::ranges::any_of(others, [&](const recipe::Repository& other) {
                return recipe::layered({repository, other}).size() == 1;
            });
        });
        const bool same_entry = entry.name == added.name && entry.path == added.path;
        if (!same_entry && (same_namespace || entry.name == added.name)) {
            throw Error(fmt::format("the repository '{}', at {}, has the same {}", entry.name,
                                    entry.path.string(), same_namespace ? "namespace" : "name"),
                        fmt::format("`weft repo remove {}` makes way{}", entry.name,
                                    same_namespace ? "" : "; --name gives this one another"));
        }
    }
}

bool is_git_source(const std::string& source) {
    if (!fs::exists(source)) return source.find(':') < source.find('/');
    return fs::exists(fs::path(source) / "HEAD") && fs::exists(fs::path(source) / "objects");
}

std::string name_from_url(std::string_view url) {
    while (url.ends_with('/')) url.remove_suffix(1);
    if (url.ends_with(".git")) url.remove_suffix(4);
    return std::string(url.substr(url.find_last_of("/:") + 1));
}

int run_repo_add(Arguments& args, Context& context) {
    config::Repo entry;
    std::string source;
    std::string destination;
    std::string scope;
    args.example("weft repo add spack-packages");
    args.example("weft repo add ~/site-recipes");
    args.example("weft repo add --branch main https://example.org/recipes.git");
    args.option("--name", "NAME", entry.name, "its name in the settings");
    args.option("--path", "PATH", entry.paths, "where in the clone a repository is");
    add_ref_options(args, entry);
    args.option("--scope", "SCOPE", scope, "the settings to change");
    args.positional("SOURCE", source, "a folder, a git URL, or `spack-packages`",
                    Presence::required);
    args.positional("DESTINATION", destination, "where to put the clone");
    args.parse();
    const fs::path place = config::place_of(config::scope_named(context.scopes(), scope));

    if (source == upstream_name && !fs::exists(source)) {
        source = upstream_url;
        if (!has_ref(entry)) entry.tag = upstream_release;
        if (entry.name.empty()) entry.name = "builtin";  // as in Spack's settings
    }
    if (is_git_source(source) || has_ref(entry) || !destination.empty()) {
        entry.git = fs::exists(source) ? fs::canonical(source).string() : source;
        if (entry.name.empty()) entry.name = name_from_url(entry.git);
        entry.path = destination.empty() ? config::default_clone(context.scopes().home, entry)
                                         : fs::weakly_canonical(fs::absolute(destination));
        refuse_clashes(entry, {}, context);
        // Someone's own clone is used as it stands.
        if (!recipe::pinned_commit(entry.path).empty()) recipe::check_out(entry, network(context));
    } else if (entry.paths.empty()) {
        entry.path = fs::weakly_canonical(fs::absolute(source));
    } else {
        throw args.misuse("--path is for a git URL; give the folder itself");
    }

    const auto repositories = recipe::open_repositories(entry, network(context));
    if (repositories.empty()) throw Error(source + " lists no repository");
    if (entry.git.empty() && repositories.size() == 1) entry.path = repositories[0].root;
    if (entry.name.empty()) entry.name = repositories[0].name;
    refuse_clashes(entry, repositories, context);
    const auto what = [](const config::Repo& each) {
        return std::tie(each.name, each.path, each.git, each.branch, each.tag, each.commit,
                        each.paths);
    };
    const bool was_there = std::ranges::any_of(context.repos(), [&](const config::Repo& each) {
        return what(each) == what(entry) &&
               each.scope == config::scope_named(context.scopes(), scope).name;
    });
    if (!entry.git.empty() && destination.empty()) entry.path.clear();
    config::add_repo(place, entry);
    for (const auto& repository : repositories) {
        info(fmt::format("{} the repository {}, at {}", was_there ? "You already have" : "Added",
                         namespace_of(repository, context), repository.root.string()));
    }
    return 0;
}

// An entry of the settings may hold several repositories, or none that can be read yet.
Json repositories_as_json(Context& context) {
    Json all = Json::array();
    for (const auto& entry : context.repos()) {
        std::string why;
        Json held = Json::array();
        for (const auto& each : peek(entry, &why)) {
            held.push_back({{"namespace", namespace_of(each, context)},
                            {"api", fmt::format("v{}.{}", each.api_major, each.api_minor)},
                            {"path", each.root.string()}});
        }
        all.push_back({{"name", entry.name},
                       {"repositories", held},
                       {"error", why.empty() ? Json() : Json(fit_to_show(why))}});
    }
    return all;
}

int run_repo_list(Arguments& args, Context& context) {
    bool names = false;
    bool namespaces = false;
    args.example("weft repo list");
    args.flag("--names", names, "show only the names in the settings");
    args.flag("--namespaces", namespaces, "show only the namespaces");
    bool json = false;
    args.flag("--json", json, "print the list as JSON");
    args.exclusive({"--names", "--namespaces", "--json"});
    args.parse();
    if (json) {
        print_json(repositories_as_json(context));
        return 0;
    }

    std::vector<std::vector<std::string>> rows;
    for (const auto& entry : context.repos()) {
        if (names) {
            rows.push_back({entry.name});
            continue;
        }
        std::string why;
        const auto repositories = peek(entry, &why);
        for (const auto& each : repositories) {
            const auto api = fmt::format("v{}.{}", each.api_major, each.api_minor);
            const auto name = namespace_of(each, context);
            rows.push_back(namespaces
                               ? std::vector{name}
                               : std::vector<std::string>{"[+]", name, api, each.root.string()});
        }
        if (repositories.empty() && !namespaces) {
            rows.push_back({why.empty() ? " - " : "[-]", entry.name, "",
                            fit_to_show(why.empty() ? entry.git : why)});
        }
    }
    fmt::print("{}", table(rows));
    return 0;
}

int run_repo_remove(Arguments& args, Context& context) {
    std::string word;
    std::string scope;
    args.example("weft repo remove builtin");
    args.option("--scope", "SCOPE", scope, "the settings to change");
    args.positional("REPOSITORY", word, "its name, namespace or path", Presence::required);
    args.parse();

    const auto& entry = entry_called(word, context);
    if (entry.embedded) {
        throw Error("the embedded repository cannot be removed",
                    "to hide it, write `repos::` in place of `repos:` in repos.yaml");
    }
    const fs::path place = scope.empty()
                               ? fs::path(entry.origin.file)
                               : config::place_of(config::scope_named(context.scopes(), scope));
    if (!config::remove_repo(place, entry.name)) {
        throw Error(
            fmt::format("{} does not list '{}'", config::file_of(place, "repos").string(), word),
            entry.origin.str() + " does");
    }
    info(fmt::format("Removed the repository {}; its files stay at {}", entry.name,
                     entry.path.string()));
    return 0;
}

void move_on(config::Repo entry, const config::Repo& wanted, Context& context) {
    const auto before = entry;
    if (has_ref(wanted)) {
        std::tie(entry.branch, entry.tag, entry.commit) =
            std::tie(wanted.branch, wanted.tag, wanted.commit);
    } else if (entry.git == upstream_url && !entry.tag.empty()) {
        const auto newest = recipe::newest_release(entry, network(context));
        if (!newest.empty()) entry.tag = newest;
    }
    const auto old_commit = recipe::pinned_commit(entry.path);
    recipe::check_out(entry, network(context));
    const auto commit = recipe::pinned_commit(entry.path);
    if (std::tie(entry.branch, entry.tag, entry.commit) !=
        std::tie(before.branch, before.tag, before.commit)) {
        config::set_repo_ref(entry.origin.file, entry);
    }
    info(fmt::format("{} is {} at {}", entry.name, commit == old_commit ? "still" : "now",
                     entry.tag.empty() ? commit.substr(0, 10) : entry.tag));
}

int run_repo_update(Arguments& args, Context& context) {
    config::Repo wanted;
    std::vector<std::string> words;
    args.example("weft repo update");
    args.example("weft repo update builtin --branch develop");
    add_ref_options(args, wanted);
    args.positional("REPOSITORY", words, "the clones to update; by default all");
    args.parse();
    if (has_ref(wanted) && words.size() != 1) throw args.misuse("name the one repository to move");

    std::vector<config::Repo> entries;
    for (const auto& word : words) {
        entries.push_back(entry_called(word, context));
        if (entries.back().git.empty()) {
            throw Error(fmt::format("'{}' is a folder, not a clone that weft made", word),
                        "weft sees changes to it by itself");
        }
    }
    for (const auto& entry : context.repos()) {
        if (words.empty() && !entry.git.empty()) entries.push_back(entry);
    }
    if (entries.empty()) info("No repository comes from git, so there is nothing to update");
    for (const auto& entry : entries) move_on(entry, wanted, context);
    return 0;
}

// A large repository may have hundreds, which would bury the recipes that fail.
void warn_of_some(const std::vector<std::string>& doubts, const recipe::Repository& repository) {
    constexpr std::size_t most_listed = 10;
    if (doubts.size() <= most_listed || is_verbose()) {
        std::ranges::for_each(doubts, warn);
    } else {
        warn(
            fmt::format("{}: {} directives name an unknown dependency or variant; `weft -v repo "
                        "check` lists them",
                        repository.name, doubts.size()));
    }
}

int run_repo_check(Arguments& args, Context& context) {
    args.example("weft repo check");
    bool json = false;
    args.flag("--json", json, "print the recipes that fail as JSON");
    args.parse();

    auto& index = context.unchecked_index();
    const auto failures = index.recheck();
    Json all = Json::array();
    for (const auto& [package, origin, message] : failures) {
        all.push_back({{"package", package}, {"origin", origin.str()}, {"message", message}});
        if (!json) fmt::print("{}: {}: {}\n", origin.str(), package, message);
    }
    if (json) print_json(all);
    for (const auto& repository : index.repositories()) {
        const auto names = index.names(repository.name);
        std::vector<const recipe::Recipe*> loaded;
        for (const auto name : names) {
            const auto full_name = fmt::format("{}.{}", repository.name, name);
            if (std::ranges::count(failures, full_name, &recipe::Failure::package) > 0) continue;
            loaded.push_back(&index.get(name, repository.name));
            for (const auto& doubt : recipe::lint(*loaded.back())) warn(doubt);
        }
        for (const auto& doubt : recipe::lint(repository)) warn(doubt);
        if (!repository.embedded()) warn_of_some(recipe::unknown_names(loaded, index), repository);
        if (!json)
            fmt::print("{}: {} of {} recipes load\n", repository.name, loaded.size(), names.size());
    }
    return failures.empty() ? 0 : 1;
}

int run_repo_create(Arguments& args, Context& /*context*/) {
    std::string folder;
    std::string name_space;
    args.example("weft repo create ~/recipes site");
    args.positional("FOLDER", folder, "it is made in FOLDER/spack_repo/NAMESPACE",
                    Presence::required);
    args.positional("NAMESPACE", name_space, "its name", Presence::required);
    args.parse();

    auto root = (fs::absolute(folder) / "spack_repo").lexically_normal();
    for (const auto part : split(name_space, '.')) {
        if (part.empty() || part.front() <= '9' ||
            part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
            throw args.misuse(fmt::format("'{}' cannot name a Python module", name_space));
        root /= part;
    }
    if (name_space.empty()) throw args.misuse("give a namespace");
    if (fs::exists(root)) throw Error(root.string() + " exists already");
    make_folders(root / "packages");
    write_file(root / "repo.yaml",
               fmt::format("repo:\n  namespace: '{}'\n  api: v2.2\n", name_space), Durable::yes);
    info(fmt::format("Created the repository {}; `weft repo add {}` puts it to use", name_space,
                     shell_quote(root.native())));
    return 0;
}

int run_repo(Arguments& args, Context& context) {
    args.example("weft repo add spack-packages");
    return args.dispatch(
        {{"add", "search a repository before the others", run_repo_add},
         {"create", "make an empty repository", run_repo_create},
         {"list", "list the repositories, in the order they are searched", run_repo_list, "ls"},
         {"remove", "stop using a repository", run_repo_remove, "rm"},
         {"update", "move clones on to their newest commit or release", run_repo_update},
         {"check", "load every recipe, and list those that fail", run_repo_check}},
        context);
}

}  // namespace

extern const Command repo_command{"repo", "manage repositories of recipes", run_repo};

}  // namespace weft::cli

#include "recipe/clone.hpp"

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/lock.hpp"
#include "base/process.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

constexpr auto pin_file = ".git/weft-commit";
constexpr std::size_t whole_commit = 40;

std::string git(const fs::path& folder, const std::vector<std::string>& arguments) {
    if (!which("git")) throw Error("this repository needs git, which is not on PATH");
    Command command{.argv = {"git"}, .env = current_environ(), .cwd = folder};
    command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
    // Set within git's hooks, where they would send these commands to another repository.
    for (const auto* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"})
        command.env->erase(name);
    const auto result = capture(std::move(command));
    if (!result.status.ok()) {
        throw Error(fmt::format("git {} failed:\n  {}", arguments.front(),
                                join(split_lines(trim(result.err)), "\n  ")));
    }
    return std::string(trim(result.out));
}

void require_reachable(const config::Repo& entry, Network network) {
    if (network == Network::allowed) return;
    // git's own settings may send the URL to a local mirror.
    const auto url = git("/", {"ls-remote", "--get-url", "--", entry.git});
    if (url.starts_with("file://") || url.find(':') >= url.find('/')) return;  // or a path
    throw Error(fmt::format("cannot reach {} while offline", entry.git),
                "copy a clone of it to this machine, and give its path to `weft repo add`");
}

std::string wanted_ref(const config::Repo& entry) {
    if (!entry.commit.empty()) return entry.commit;
    if (!entry.tag.empty()) return "refs/tags/" + entry.tag;
    return entry.branch.empty() ? "HEAD" : "refs/heads/" + entry.branch;
}

void fetch_into(const fs::path& clone, const config::Repo& entry) {
    std::string target = "FETCH_HEAD";
    if (entry.commit.empty() || entry.commit.size() >= whole_commit) {
        git(clone, {"fetch", "--quiet", "--depth=1", "--", entry.git, wanted_ref(entry)});
    } else {
        // Only the whole history can say what a short hash stands for.
        git(clone, {"fetch", "--quiet", "--depth=2147483647", "--", entry.git,
                    "+refs/heads/*:refs/remotes/origin/*"});
        target = git(clone, {"rev-parse", "--verify", "--end-of-options", entry.commit});
    }
    git(clone, {"checkout", "--quiet", "--detach", target});
    write_file(clone / pin_file, git(clone, {"rev-parse", "HEAD"}) + "\n");
}

bool is_absent(const fs::path& clone) {
    std::error_code error;
    return !fs::exists(clone / ".git") && (fs::is_empty(clone, error) || !fs::exists(clone));
}

}  // namespace

std::string pinned_commit(const fs::path& clone) {
    const auto pin = read_file_if_exists(clone / pin_file);
    return pin && pin == read_file_if_exists(clone / ".git/HEAD") ? std::string(trim(*pin)) : "";
}

void check_out(const config::Repo& entry, Network network) {
    require_reachable(entry, network);
    if (!is_absent(entry.path) && !fs::exists(entry.path / pin_file)) {
        throw Error(entry.path.string() + " is not a clone that weft made, so weft leaves it alone",
                    "update it with git");
    }
    const auto parent = entry.path.parent_path();
    const auto lock = FileLock::acquire(
        parent / fmt::format(".{}.lock", entry.path.filename().string()), LockMode::exclusive);
    if (is_absent(entry.path)) {
        info("Cloning " + entry.git);
        TempDir draft(parent, "clone");
        const auto clone = draft.path() / "clone";  // with the usual permissions
        git(draft.path(), {"init", "--quiet", "clone"});
        fetch_into(clone, entry);
        flush_tree(clone);
        fs::rename(clone, entry.path);
    } else {
        fetch_into(entry.path, entry);
    }
}

std::string newest_release(const config::Repo& entry, Network network) {
    require_reachable(entry, network);
    const auto tags =
        git("/", {"ls-remote", "--tags", "--refs", "--sort=-v:refname", "--", entry.git, "v*"});
    for (const auto line : split_lines(tags)) {
        const auto tag = line.substr(line.rfind('/') + 1);
        if (tag.find_first_not_of("0123456789.", 1) == std::string_view::npos) {
            return std::string(tag);
        }
    }
    return "";
}

std::vector<Repository> open_repositories(const config::Repo& entry, Network network) {
    if (entry.git.empty()) return repositories_in(entry.path);
    if (is_absent(entry.path)) check_out(entry, network);
    auto repositories =
        entry.paths.empty() ? repositories_in(entry.path) : std::vector<Repository>{};
    for (const auto& path : entry.paths)
        repositories.push_back(Repository::read(entry.path / path));
    const auto commit = pinned_commit(entry.path);
    for (auto& repository : repositories) repository.commit = commit;
    return repositories;
}

}  // namespace weft::recipe

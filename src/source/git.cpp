#include "source/git.hpp"

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::source {
namespace {

// By git's rule: a colon before any slash makes a URL, or ssh's `host:path`.
bool is_path(const std::string& url) {
    return url.find(':') >= url.find('/');
}

Environ git_environment(bool offline) {
    Environ env = current_environ();
    // Set within git's hooks, where they would send these commands to another repository.
    for (const auto* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) env.erase(name);
    env["LC_ALL"] = "C";
    env["GIT_TERMINAL_PROMPT"] = "0";
    env["GIT_ASKPASS"] = "";
    env["SSH_ASKPASS"] = "false";
    env["SSH_ASKPASS_REQUIRE"] = "force";
    if (offline) {
        env["GIT_ALLOW_PROTOCOL"] = "file";
        env["GIT_LFS_SKIP_SMUDGE"] = "1";
    }
    return env;
}

}  // namespace

GitRemote::GitRemote(std::string url, bool offline, std::optional<std::chrono::seconds> limit)
    : url_(std::move(url)), offline_(offline), limit_(limit) {
    if (is_path(url_)) url_ = fs::current_path() / url_;
}

bool GitRemote::is_local() const {
    return is_path(url_) || url_.starts_with("file://");
}

std::string GitRemote::commit_of(const std::string& tag, const std::string& branch) const {
    const std::string& name = tag.empty() ? branch : tag;
    // Best first. An annotated tag has a hash of its own; `^{}` is its commit.
    std::vector<std::string> refs{"refs/tags/" + name + "^{}", "refs/tags/" + name};
    if (tag.empty()) refs.insert(refs.begin(), "refs/heads/" + name);
    if (name.empty()) refs = {"HEAD"};

    std::vector<std::string> arguments{"ls-remote", "--", url_};
    arguments.insert(arguments.end(), refs.begin(), refs.end());
    const std::string listing = run("/", arguments);
    for (const auto& ref : refs) {
        for (const auto line : split_lines(listing)) {
            const auto tab = line.find('\t');
            if (line.substr(tab + 1) == ref) return std::string(line.substr(0, tab));
        }
    }
    if (name.empty()) throw Error("it has no default branch");
    throw Error((tag.empty() ? "it has no branch " : "it has no tag ") + name);
}

std::string GitRemote::run(const fs::path& folder,
                           const std::vector<std::string>& arguments) const {
    if (!which("git")) throw Error("git is not on PATH");
    // The time limit must end git's helpers too. Without one, they end with the caller's group.
    Command command{.argv = {"git"},
                    .env = git_environment(offline_),
                    .cwd = folder,
                    .own_group = limit_.has_value()};
    // git does not let submodules come from this machine, which is right only for a remote parent.
    if (is_local()) command.argv = {"git", "-c", "protocol.file.allow=always"};
    command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());

    const Captured result = capture(std::move(command), {.timeout = limit_});
    if (result.status.ok()) return std::string(trim(result.out));
    const auto lines = split_lines(result.err);
    for (const std::string_view mark : {"fatal: ", "error: "}) {
        for (const auto line : lines) {
            if (line.starts_with(mark)) throw Error(std::string(line.substr(mark.size())));
        }
    }
    throw Error("git ended with " + result.status.str());
}

}  // namespace weft::source

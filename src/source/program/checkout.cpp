#include "source/program/checkout.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/lock.hpp"
#include "base/text.hpp"
#include "source/git.hpp"
#include "source/program/pack.hpp"
#include "source/program/paths.hpp"
#include "source/program/unpack.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

using Words = std::vector<std::string>;

Words followed_by(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

// Fills `folder`, which it makes, from the source's own repository.
void clone_into(const fs::path& folder, const Source& source, const GitRemote& remote) {
    const auto git = [&](const std::vector<std::string>& arguments) {
        std::ignore = remote.run(folder, arguments);
    };
    const std::string commit =
        source.commit.empty() ? remote.commit_of(source.tag, source.branch) : source.commit;
    make_folders(folder);
    git({"init", "--quiet"});
    git({"remote", "add", "--", "origin", remote.url()});  // submodules may be relative to it

    std::vector<std::string> fetch{"fetch", "--quiet", "--", "origin", commit};
    if (!source.history) fetch.insert(fetch.begin() + 1, "--depth=1");
    if (!source.sparse_paths.empty()) {
        git({"sparse-checkout", "init", "--cone"});
        git(followed_by({"sparse-checkout", "set", "--"}, source.sparse_paths));
        fetch.insert(fetch.begin() + 1, "--filter=blob:none");
    }
    // Builds ask `git describe` for their version.
    if (!source.tag.empty())
        fetch.push_back(fmt::format("refs/tags/{0}:refs/tags/{0}", source.tag));
    bool needs_everything = source.history;
    try {
        git(fetch);
    } catch (const Error&) {
        needs_everything = true;  // the hash is short, or the server gives out only named commits
    }
    if (needs_everything) git({"fetch", "--quiet", "--tags", "origin"});
    git({"checkout", "--quiet", "--detach", commit, "--"});

    if (!source.submodules_delete.empty())
        git(followed_by({"rm", "--quiet", "--"}, source.submodules_delete));
    if (!source.submodules.empty()) {
        git(followed_by({"submodule", "update", "--init", "--recursive", "--"},
                        source.submodules == Words{"."} ? Words() : source.submodules));
    }
    // The clone would remember a password, and a recipe may install its whole source.
    const std::string bare = without_credentials(remote.url());
    if (bare != remote.url() && bare.starts_with("http")) {
        git({"remote", "set-url", "--", "origin", bare});
        git({"submodule", "--quiet", "sync", "--recursive"});
    }
}

class Checkout {
public:
    Checkout(const Source& source, const Job& job, const Report& report)
        : source_(source),
          job_(job),
          report_(report),
          remote_(source.git, job.places.offline),
          destination_(fs::absolute(source.destination)),
          draft_(destination_.parent_path(), "git"),
          tree_(draft_.path() / "tree") {}

    Outcome run() {
        const bool is_pinned = !source_.commit.empty();
        fs::path cached;
        std::optional<FileLock> lock;
        if (is_pinned && !job_.places.cache.empty()) {
            cached = job_.places.cache / clone_path(source_);
            if (fs::exists(cached) && take(cached, cached)) return publish(cached, true);
            // Whoever waits here finds the clone made.
            const auto byte = std::stoll(source_.commit.substr(0, 7), nullptr, 16);
            lock = FileLock::acquire(job_.places.cache / ".lock", LockMode::exclusive, {byte, 1});
            tried_.clear();
            if (fs::exists(cached) && take(cached, cached)) return publish(cached, true);
            if (fs::remove(cached)) report_(Warning{"removed " + tried_.back()});
        }
        for (const auto& path : mirror_paths(source_)) {
            if (const auto mirror = ask_mirrors(path)) return publish(*mirror);
        }
        if (job_.purpose == Purpose::verify) return not_found("", !saw_wrong_archive_);

        const std::string address = without_credentials(source_.git);
        try {
            clone_into(tree_, source_, remote_);
        } catch (const Error& error) {
            return failure(address, error.what());
        }
        // What takes a password to read is not for others.
        if (!cached.empty()) pack(tree_, cached, address == source_.git ? 0666 : 0600);
        return publish(address);
    }

private:
    [[nodiscard]] std::string head() const {
        return remote_.run(tree_, {"--git-dir=.git", "rev-parse", "HEAD"});
    }

    // A hash may be short, or an annotated tag's. Empty if the tree does not have it.
    [[nodiscard]] std::string resolve(const std::string& hash) const {
        return remote_.run(tree_,
                           {"--git-dir=.git", "rev-parse", "--revs-only", hash + "^{commit}"});
    }

    // Holds every file against the commit, which is a checksum of them all.
    void require_unchanged() const {
        const std::string status =
            remote_.run(tree_, {"--git-dir=.git", "-c", "core.fsmonitor=false", "status",
                                "--porcelain=v2", "--ignored", "--untracked-files=all"});
        for (const auto line : split_lines(status)) {
            const bool was_asked_for =
                !source_.submodules_delete.empty() &&
                (line.starts_with("1 D. S") ||
                 (line.starts_with("1 M.") && line.ends_with(" .gitmodules")));
            if (!was_asked_for)
                throw Error(
                    fmt::format("it differs from its commit in {}", split_words(line).back()));
        }
    }

    // Whether the archive of a clone is of the wanted commit. If so, it is now the tree. Spack
    // leaves .git out of its archives, so there only a path that names the commit can tell.
    bool take(const fs::path& archive, const std::string& address, bool names_commit = false) {
        try {
            unpack(archive, {.name = source_.name, .extension = "tar.gz", .destination = tree_});
            if (!fs::exists(tree_ / ".git")) {
                if (names_commit && job_.purpose == Purpose::fetch) return true;
                throw Error("it has no .git, so its commit cannot be checked");
            }
            if (!source_.commit.empty() && resolve(source_.commit) != head())
                throw Error("it holds commit " + head());
            if (job_.purpose != Purpose::fetch) require_unchanged();
            return true;
        } catch (const Error& error) {
            tried_.push_back(address + ": " + error.what());
            saw_wrong_archive_ = true;
            remove_tree(tree_);
            return false;
        }
    }

    std::optional<std::string> ask_mirrors(const std::string& path) {
        const Source packed{.name = source_.name};
        const fs::path archive = draft_.path() / "archive";
        Search search(packed, job_, report_, archive);
        auto address = search.run_at(path);
        tried_.insert(tried_.end(), search.tried().begin(), search.tried().end());
        if (address && !take(archive, *address, path == spack_clone_path(source_))) address.reset();
        return address;
    }

    [[nodiscard]] Fetched publish(const std::string& from, bool was_there = false) const {
        Fetched fetched{source_.name, from, source_.commit.empty() ? head() : "", was_there};
        remove_tree(destination_);
        fs::rename(tree_, destination_);
        return fetched;
    }

    Failure failure(const std::string& address, std::string why) {
        std::string hint;
        if (job_.places.offline && why.starts_with("transport '")) {
            why = fs::exists(tree_ / ".gitmodules") ? "a submodule was not tried while offline"
                                                    : "not tried while offline";
            hint = fmt::format(
                "run without --offline and WEFT_OFFLINE, or put an archive of a clone in a mirror, "
                "as {}/{}.tar.gz",
                source_.package, source_.name);
        }
        tried_.push_back(address + ": " + why);
        return not_found(hint, true);
    }

    [[nodiscard]] Failure not_found(const std::string& hint, bool unavailable) const {
        const std::string places = join(tried_, "\n  ");
        return {fmt::format("no place has {}\n  {}", source_.name, places), hint, unavailable,
                places};
    }

    const Source& source_;
    const Job& job_;
    const Report& report_;
    GitRemote remote_;
    fs::path destination_;
    TempDir draft_;
    fs::path tree_;
    std::vector<std::string> tried_;
    bool saw_wrong_archive_ = false;
};

}  // namespace

Outcome check_out(const Source& source, const Job& job, const Report& report) {
    make_folders(fs::absolute(source.destination).parent_path());
    return Checkout(source, job, report).run();
}

}  // namespace weft::source

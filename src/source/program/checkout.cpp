#include "source/program/checkout.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/lock.hpp"
#include "base/text.hpp"
#include "source/git.hpp"
#include "source/program/pack.hpp"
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
}

// The name of a pinned source in the cache: its commit, and all else that shapes the clone.
std::string cached_name(const Source& source) {
    const std::string shape =
        fmt::format("{}\n{}\n{}\n{}\n{}", source.tag, source.history, join(source.submodules, "\t"),
                    join(source.submodules_delete, "\t"), join(source.sparse_paths, "\t"));
    return source.commit + "-" + base32(sha256(shape)).substr(0, 8);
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

    std::variant<Fetched, Failure> run() {
        const bool is_pinned = !source_.commit.empty();
        fs::path cached;
        std::optional<FileLock> lock;
        if (is_pinned && !job_.places.cache.empty()) {
            cached = job_.places.cache / cache_folder / (cached_name(source_) + ".tar.gz");
            if (fs::exists(cached) && take(cached, cached)) return publish(cached);
            // Whoever waits here finds the clone made.
            const auto byte = std::stoll(source_.commit.substr(0, 7), nullptr, 16);
            lock = FileLock::acquire(job_.places.cache / ".lock", LockMode::exclusive, {byte, 1});
            tried_.clear();
            if (fs::exists(cached) && take(cached, cached)) return publish(cached);
            if (fs::remove(cached)) report_(Warning{"removed " + tried_.back()});
        }
        // A mirror may be a copy of a cache. Or it keeps an archive of a clone under the name of a
        // version, which may have moved on.
        auto mirror = is_pinned ? ask_mirrors(cache_folder, cached_name(source_)) : std::nullopt;
        if (!mirror) mirror = ask_mirrors(source_.package, source_.name);
        if (mirror) return publish(*mirror);

        const std::string address = without_credentials(source_.git);
        try {
            clone_into(tree_, source_, remote_);
        } catch (const Error& error) {
            return failure(address, error.what());
        }
        // A clone remembers its URL, with any password.
        if (!cached.empty()) pack(tree_, cached, address == source_.git ? 0666 : 0600);
        return publish(address);
    }

private:
    static constexpr const char* cache_folder = "_source-cache/git";

    [[nodiscard]] std::string head() const {
        return remote_.run(tree_, {"--git-dir=.git", "rev-parse", "HEAD"});
    }

    // A hash may be short, or an annotated tag's. Empty if the tree does not have it.
    [[nodiscard]] std::string resolve(const std::string& hash) const {
        return remote_.run(tree_,
                           {"--git-dir=.git", "rev-parse", "--revs-only", hash + "^{commit}"});
    }

    // Whether the archive of a clone is of the wanted commit. If so, it is now the tree.
    bool take(const fs::path& archive, const std::string& address) {
        try {
            unpack(archive, {.name = source_.name, .extension = "tar.gz", .destination = tree_});
            if (!source_.commit.empty() && resolve(source_.commit) != head())
                throw Error("it holds commit " + head());
            return true;
        } catch (const Error& error) {
            tried_.push_back(address + ": " + error.what());
            remove_tree(tree_);
            return false;
        }
    }

    std::optional<std::string> ask_mirrors(const std::string& folder, const std::string& name) {
        const Source packed{.name = name, .package = folder, .extension = "tar.gz"};
        const fs::path archive = draft_.path() / "archive";
        Search search(packed, job_, report_, archive);
        auto address = search.run();
        tried_.insert(tried_.end(), search.tried().begin(), search.tried().end());
        if (address && !take(archive, *address)) address.reset();
        return address;
    }

    [[nodiscard]] Fetched publish(const std::string& from) const {
        Fetched fetched{source_.name, from, source_.commit.empty() ? head() : ""};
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
        return {fmt::format("no place has {}\n  {}", source_.name, join(tried_, "\n  ")), hint,
                true};
    }

    const Source& source_;
    const Job& job_;
    const Report& report_;
    GitRemote remote_;
    fs::path destination_;
    TempDir draft_;
    fs::path tree_;
    std::vector<std::string> tried_;
};

}  // namespace

std::variant<Fetched, Failure> check_out(const Source& source, const Job& job,
                                         const Report& report) {
    make_folders(fs::absolute(source.destination).parent_path());
    return Checkout(source, job, report).run();
}

}  // namespace weft::source

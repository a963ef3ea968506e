#include "source/program/checkout.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "source/git.hpp"
#include "source/program/unpack.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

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

    if (!source.submodules.empty()) {
        std::vector<std::string> update{"submodule", "update", "--init", "--recursive", "--"};
        if (source.submodules != std::vector<std::string>{"."})
            update.insert(update.end(), source.submodules.begin(), source.submodules.end());
        git(update);
    }
}

}  // namespace

std::variant<Fetched, Failure> check_out(const Source& source, const Job& job,
                                         const Report& report) {
    const GitRemote remote(source.git, job.places.offline);
    const fs::path destination = fs::absolute(source.destination);
    make_folders(destination.parent_path());
    const TempDir draft(destination.parent_path(), "git");
    const fs::path tree = draft.path() / "tree";

    const auto head = [&] { return remote.run(tree, {"--git-dir=.git", "rev-parse", "HEAD"}); };
    const auto publish = [&](const std::string& from) {
        Fetched fetched{source.name, from, source.commit.empty() ? head() : ""};
        remove_tree(destination);
        fs::rename(tree, destination);
        return fetched;
    };

    // A mirror keeps an archive of the clone, under the name of a version that may have moved on.
    const Source packed{
        .name = source.name, .package = source.package, .extension = "tar.gz", .destination = tree};
    Search mirrors(packed, job, report, draft.path() / "archive");
    const auto mirror = mirrors.run();
    std::vector<std::string> tried = mirrors.tried();
    if (mirror) {
        try {
            unpack(draft.path() / "archive", packed);
            if (!head().starts_with(source.commit)) throw Error("it holds commit " + head());
            return publish(*mirror);
        } catch (const Error& error) {
            tried.push_back(*mirror + ": " + error.what());
            remove_tree(tree);
        }
    }

    const std::string address = without_credentials(source.git);
    std::string hint;
    try {
        clone_into(tree, source, remote);
        return publish(address);
    } catch (const Error& error) {
        std::string why = error.what();
        if (job.places.offline && why.starts_with("transport '")) {
            why = fs::exists(tree / ".gitmodules") ? "a submodule was not tried while offline"
                                                   : "not tried while offline";
            hint = fmt::format(
                "run without --offline and WEFT_OFFLINE, or put an archive of a clone in a mirror, "
                "as {}/{}.tar.gz",
                source.package, source.name);
        }
        tried.push_back(address + ": " + why);
    }
    return Failure{fmt::format("no place has {}\n  {}", source.name, join(tried, "\n  ")), hint,
                   true};
}

}  // namespace weft::source

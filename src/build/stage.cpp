#include "build/stage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <set>
#include <thread>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "store/layout.hpp"

namespace weft::build {
namespace {

constexpr const char* stage_mark = ".weft-stage.v1";
constexpr const char* unpacked_mark = ".weft-unpacked";  // the worker hides it while it patches

// Why `folder` will not do, or nothing. Whoever may rename a stage can swap the sources in it.
std::string objection(const fs::path& folder) {
    std::error_code code;
    fs::create_directories(folder.parent_path(), code);
    if (code) return code.message();
    if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) return std::strerror(errno);

    struct stat status {};
    if (::stat(folder.c_str(), &status) != 0 || ::access(folder.c_str(), W_OK | X_OK) != 0) {
        return std::strerror(errno);
    }
    if (!S_ISDIR(status.st_mode)) return "it is not a folder";
    if (status.st_uid != ::geteuid() && status.st_uid != 0) return "it belongs to another user";
    if ((status.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH) return "anyone may change it";
    return {};
}

// A stage's name can be foretold, so in a root such as /tmp somebody else may have made it first.
void require_private(const fs::path& stage) {
    struct stat status {};
    if (::lstat(stage.c_str(), &status) != 0) return;  // its last holder has just removed it
    if (!S_ISDIR(status.st_mode) || (status.st_uid != ::geteuid() && status.st_uid != 0)) {
        throw Error(fmt::format("the stage {} is not a folder of your own", stage.string()),
                    "name a folder that only you may write to in config:build_stage");
    }
}

}  // namespace

void require_plain_path(const fs::path& folder, std::string_view setting) {
    const auto& text = folder.native();
    const auto at = text.find_first_of(" \t\n\r\"'`\\$&;|<>()*?[]#:,");
    if (at == std::string::npos) return;
    throw Error(fmt::format("packages cannot be built under '{}': make, libtool and linkers "
                            "mistake the '{}' in it",
                            text, text[at]),
                fmt::format("choose another folder with {} or WEFT_HOME", setting));
}

fs::path choose_stage_root(const std::vector<fs::path>& candidates) {
    std::string objections;
    for (const auto& candidate : candidates) {
        require_plain_path(candidate, "config:build_stage");
        auto folder = candidate.has_filename() ? candidate : candidate.parent_path();
        const auto why = objection(folder);
        if (why.empty()) return folder;
        objections += fmt::format("\n  {}: {}", folder.string(), why);
    }
    throw Error("there is no folder to build in" + objections,
                "name one of your own in config:build_stage");
}

Stage::Stage(const fs::path& root, const store::Store& store, const spec::Node& node)
    : path(root / fmt::format("{}-{}", store::folder_name(node),
                              short_digest(store.root().native(), 6))) {}

std::vector<Stage> Stage::all(const std::vector<fs::path>& roots) {
    std::vector<Stage> stages;
    for (const auto& root : std::set(roots.begin(), roots.end())) {
        std::error_code ignored;
        for (const auto& entry : fs::directory_iterator(root, ignored)) {
            struct stat status {};
            if (::lstat(entry.path().c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                status.st_uid == ::geteuid() && fs::exists(entry.path() / stage_mark, ignored))
                stages.emplace_back(entry.path());
        }
    }
    return stages;
}

void Stage::hold() {
    while (!try_hold()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

bool Stage::try_hold() {
    if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST)
        throw_errno("cannot make the stage " + path.string());
    require_private(path);
    try {
        lock_ = FileLock::try_acquire(path / stage_mark, LockMode::exclusive);
    } catch (const Error&) {
        // Scratch file systems often give no locks, and the store's still keep builds apart.
        if (fs::exists(path / stage_mark)) return true;
        throw;
    }
    // Its last holder may have removed it since the file was opened.
    if (struct stat status{}; lock_ && (::fstat(lock_->fd(), &status) != 0 || status.st_nlink == 0))
        lock_.reset();
    return lock_.has_value();
}

void Stage::empty() const {
    remove_tree(path / unpacked_mark);  // first, in case this is interrupted
    for (const auto& entry : fs::directory_iterator(path)) {
        if (entry.path().filename() != stage_mark) remove_tree(entry.path());
    }
}

void Stage::remove() {
    empty();
    remove_tree(path / stage_mark);
    lock_.reset();          // NFS keeps a file for as long as it is open
    ::rmdir(path.c_str());  // fails if the next holder has come
}

void Stage::note_unpacked() const {
    std::ignore = open_file(path / unpacked_mark, O_WRONLY | O_CREAT);
}

void Stage::receive(std::vector<source::Source>& sources) const {
    for (auto& each : sources) {
        each.link_folder = path / "archives" / each.destination;  // see weft_worker/staging.py
        each.destination = path / each.destination;
    }
}

bool Stage::is_unpacked() const {
    return fs::exists(path / unpacked_mark);
}

}  // namespace weft::build

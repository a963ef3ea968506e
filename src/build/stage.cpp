#include "build/stage.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "store/layout.hpp"

namespace weft::build {
namespace {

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
                              base32(sha256(store.root().native())).substr(0, 6))) {}

void Stage::reset() const {
    remove_tree(path);
    if (::mkdir(path.c_str(), 0700) != 0) throw_errno("cannot make the stage " + path.string());
}

}  // namespace weft::build

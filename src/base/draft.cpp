#include "base/draft.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <unordered_set>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"

namespace weft {
namespace {

constexpr std::string_view draft_mark = ".draft-";
constexpr std::string_view draft_ending = ".weft";
constexpr std::time_t longest_draft_seconds = std::time_t{24} * 60 * 60;

std::string random_word() {
    std::string bytes(5, '\0');
    if (::getrandom(bytes.data(), bytes.size(), 0) < 0) throw_errno("cannot get random bytes");
    return base32(bytes);
}

// ".draft-WHERE-", where WHERE is shared by just those who see the same process ids.
const std::string& local_start() {
    static const std::string start = [] {
        struct stat pids {};
        const Fd boot(::open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC));
        if (!boot || ::stat("/proc/self/ns/pid", &pids) != 0)
            return fmt::format("{}{}-", draft_mark, random_word());
        return fmt::format("{}{:.8}{:x}-", draft_mark, boot.read_all(), pids.st_ino);
    }();
    return start;
}

bool is_dead_draft(const fs::path& path) {
    const std::string name = path.filename();
    if (!name.starts_with(draft_mark) || !name.ends_with(draft_ending)) return false;
    if (name.starts_with(local_start())) {
        const auto pid = static_cast<pid_t>(std::strtol(&name[local_start().size()], nullptr, 10));
        if (pid > 0 && ::kill(pid, 0) != 0 && errno == ESRCH) return true;
    }
    struct stat status {};
    return ::lstat(path.c_str(), &status) == 0 &&
           status.st_mtime < std::time(nullptr) - longest_draft_seconds;
}

}  // namespace

fs::path draft_in(const fs::path& folder) {
    thread_local std::unordered_set<std::string> tidied;
    if (tidied.insert(folder.native()).second) remove_dead_drafts(folder);
    return folder /
           fmt::format("{}{}-{}{}", local_start(), ::getpid(), random_word(), draft_ending);
}

void remove_dead_drafts(const fs::path& folder) {
    std::error_code code;
    for (fs::directory_iterator entry(folder, code), end; entry != end; entry.increment(code)) {
        try {
            if (is_dead_draft(entry->path())) remove_tree(entry->path());
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its owner's next run will
        }
    }
}

}  // namespace weft

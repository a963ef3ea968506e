#include "base/lock.hpp"

#include <fcntl.h>

#include <cerrno>

#include "base/error.hpp"

namespace weft {

FileLock::FileLock(std::filesystem::path file, LockMode mode, ByteRange range)
    : file_(std::move(file)), range_(range) {
    const auto open = [&](int flags) { fd_ = Fd(::open(file_.c_str(), flags | O_CLOEXEC, 0666)); };
    open(O_RDWR | O_CREAT);
    if (!fd_ && errno == ENOENT) {
        std::error_code code;
        std::filesystem::create_directories(file_.parent_path(), code);
        errno = code.value();
        if (!code) open(O_RDWR | O_CREAT);
    }
    if (!fd_ && mode == LockMode::shared && (errno == EACCES || errno == EROFS || errno == EPERM)) {
        open(O_RDONLY);
        if (!fd_ && errno == ENOENT) return;
    }
    if (!fd_) throw_errno("cannot open the lock file " + file_.string());
}

bool FileLock::set(LockMode mode, int command) {
    if (!fd_ && mode == LockMode::shared) return true;
    struct flock request {};
    request.l_type = mode == LockMode::shared ? F_RDLCK : F_WRLCK;
    request.l_whence = SEEK_SET;
    request.l_start = range_.start;
    request.l_len = range_.length;
    while (::fcntl(fd_.get(), command, &request) != 0) {
        if (command == F_OFD_SETLK && (errno == EAGAIN || errno == EACCES)) return false;
        if (errno == ENOSYS || errno == ENOLCK || errno == EOPNOTSUPP) {
            throw Error("cannot lock " + file_.string() + ": its file system gives no locks",
                        "mount it with locks (`flock` on Lustre), or use another file system");
        }
        if (errno != EINTR) throw_errno("cannot lock " + file_.string());
    }
    return true;
}

FileLock FileLock::acquire(const std::filesystem::path& file, LockMode mode, ByteRange range) {
    FileLock lock(file, mode, range);
    lock.set(mode, F_OFD_SETLKW);
    return lock;
}

std::optional<FileLock> FileLock::try_acquire(const std::filesystem::path& file, LockMode mode,
                                              ByteRange range) {
    FileLock lock(file, mode, range);
    if (!lock.set(mode, F_OFD_SETLK)) return {};
    return lock;
}

bool FileLock::try_change(LockMode mode) {
    return set(mode, F_OFD_SETLK);
}

bool FileLock::try_extend(ByteRange range, LockMode mode) {
    const ByteRange first = std::exchange(range_, range);
    const bool granted = set(mode, F_OFD_SETLK);
    range_ = first;
    return granted;
}

}  // namespace weft

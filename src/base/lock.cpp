#include "base/lock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/signature.hpp"
#include "base/terminal.hpp"

namespace weft {
namespace {

constexpr std::int64_t most_pages = 8192;

bool means_no_locks(int error) {
    return error == ENOSYS || error == ENOLCK || error == EOPNOTSUPP;
}

bool means_read_only(int error) {
    return error == EACCES || error == EROFS || error == EPERM;
}

struct flock request_for(LockMode mode, ByteRange range) {
    struct flock request {};
    request.l_type = mode == LockMode::shared ? F_RDLCK : F_WRLCK;
    request.l_whence = SEEK_SET;
    request.l_start = range.start;
    request.l_len = range.length;
    return request;
}

Fd open_to_ask(const std::filesystem::path& file) {
    return Fd(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
}

bool is_refused(const Fd& fd, LockMode mode, ByteRange range) {
    struct flock request = request_for(mode, range);
    return ::fcntl(fd.get(), F_OFD_GETLK, &request) == 0 && request.l_type != F_UNLCK;
}

// A page of the file counts while this byte is locked, so it lapses with the lock that it tells of.
ByteRange guard_of(std::int64_t page) {
    return {lock_bytes + page, 1};
}

std::int64_t offset_of(std::int64_t page) {
    return page * static_cast<std::int64_t>(signature_size);
}

}  // namespace

NoLocks::NoLocks(const std::filesystem::path& file)
    : Error("cannot lock " + file.string() + ": its file system gives no locks",
            "mount it with locks (`flock` on Lustre), or use another file system") {}

void require_locks(const std::filesystem::path& file) {
    const Fd fd = open_to_ask(file);
    struct flock request = request_for(LockMode::shared, {});
    if (fd && ::fcntl(fd.get(), F_OFD_GETLK, &request) != 0 && means_no_locks(errno))
        throw NoLocks(file);
}

FileLock::FileLock(std::filesystem::path file, LockMode mode) : file_(std::move(file)) {
    const auto open = [&](int flags) { fd_ = Fd(::open(file_.c_str(), flags | O_CLOEXEC, 0666)); };
    open(O_RDWR | O_CREAT);
    if (!fd_ && errno == ENOENT) {
        std::error_code code;
        std::filesystem::create_directories(file_.parent_path(), code);
        errno = code.value();
        if (!code) open(O_RDWR | O_CREAT);
    }
    if (!fd_ && mode == LockMode::shared && means_read_only(errno)) {
        open(O_RDONLY);
        if (!fd_ && errno == ENOENT) return;
    }
    if (!fd_) throw_errno("cannot open the lock file " + file_.string());
}

bool FileLock::set(LockMode mode, int command, ByteRange range) {
    if (!fd_ && mode == LockMode::shared) return true;
    struct flock request = request_for(mode, range);
    while (::fcntl(fd_.get(), command, &request) != 0) {
        if (command == F_OFD_SETLK && (errno == EAGAIN || errno == EACCES)) return false;
        if (means_no_locks(errno) && mode == LockMode::shared) return true;
        if (means_no_locks(errno)) throw NoLocks(file_);
        if (errno != EINTR) throw_errno("cannot lock " + file_.string());
    }
    unsigned_.emplace_back(range, mode);
    return true;
}

FileLock FileLock::acquire(const std::filesystem::path& file, LockMode mode, ByteRange range) {
    FileLock lock(file, mode);
    lock.set(mode, F_OFD_SETLKW, range);
    return lock;
}

std::optional<FileLock> FileLock::try_acquire(const std::filesystem::path& file, LockMode mode,
                                              ByteRange range) {
    FileLock lock(file, mode);
    if (!lock.set(mode, F_OFD_SETLK, range)) return {};
    return lock;
}

FileLock FileLock::wait_for(const std::filesystem::path& file, LockMode mode,
                            const std::string& task, ByteRange range) {
    FileLock lock(file, mode);
    if (!lock.set(mode, F_OFD_SETLK, range)) {
        info("waiting for " + holder(file, mode, {range}) + " to " + task);
        lock.set(mode, F_OFD_SETLKW, range);
    }
    lock.sign();
    return lock;
}

bool FileLock::is_taken(const std::filesystem::path& file, LockMode mode, ByteRange range) {
    return is_refused(open_to_ask(file), mode, range);
}

std::string FileLock::holder(const std::filesystem::path& file, LockMode mode,
                             const std::vector<ByteRange>& ranges) {
    const Fd fd = open_to_ask(file);
    std::string page(signature_size, '\0');
    for (std::int64_t number = 0; number < most_pages; ++number) {
        const auto size = ::pread(fd.get(), page.data(), page.size(), offset_of(number));
        if (size <= 0) break;
        const auto signer = signer_in_the_way(std::string_view(page).substr(0, size), mode, ranges);
        if (signer && is_refused(fd, LockMode::shared, guard_of(number)))
            return "another weft (" + *signer + ")";
    }
    return "another weft";
}

void FileLock::sign() {
    const auto held = std::exchange(unsigned_, {});
    if (held.empty()) return;
    // Spread out, so that one of many holders finds a page in a few tries.
    constexpr std::int64_t stride = 13;
    std::int64_t number = held.front().first.start % stride;
    for (const std::string& page : signatures_for(held)) {
        for (;; number += stride) {
            if (std::ranges::count(pages_, number) > 0) continue;
            struct flock request = request_for(LockMode::exclusive, guard_of(number));
            if (::fcntl(fd_.get(), F_OFD_SETLK, &request) == 0) break;
            if ((errno != EAGAIN && errno != EACCES) || number > most_pages) return;
        }
        pages_.push_back(number);
        if (::pwrite(fd_.get(), page.data(), page.size(), offset_of(number)) < 0) return;
    }
    Fd(::fcntl(fd_.get(), F_DUPFD_CLOEXEC, 0)).close();  // NFS sends what was written on a close
}

bool FileLock::try_extend(ByteRange range, LockMode mode) {
    return set(mode, F_OFD_SETLK, range);
}

}  // namespace weft

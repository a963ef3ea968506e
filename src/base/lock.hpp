// Locks between processes, on any host that shares the file system.
//
// They are fcntl locks, which NFS and Lustre honour, on open file descriptions: unlike classic
// ones they also exclude each other within a process, and closing another descriptor of the same
// file does not drop them. The kernel releases them when the holder dies, so none is ever stale.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/fd.hpp"

namespace weft {

enum class LockMode { shared, exclusive };

// One file can hold many locks, a byte each, below `lock_bytes`. The bytes need not exist.
constexpr std::int64_t lock_bytes = std::int64_t{1} << 62;

struct ByteRange {
    std::int64_t start = 0;
    std::int64_t length = 0;  // 0: to the end, however far
};

class NoLocks : public Error {
public:
    explicit NoLocks(const std::filesystem::path& file);
};

// Throws NoLocks if the file system of `file` gives none. Closes the file, and so drops any classic
// locks that this process has on it.
void require_locks(const std::filesystem::path& file);

// The file and its folders are made if missing. A shared lock needs only read access. So that
// readers can always read, it is also granted if the file cannot be made or there are no locks.
class FileLock {
public:
    FileLock() = default;  // holds nothing

    [[nodiscard]] static FileLock acquire(const std::filesystem::path& file, LockMode mode,
                                          ByteRange range = {});
    // Empty if someone else holds it.
    [[nodiscard]] static std::optional<FileLock> try_acquire(const std::filesystem::path& file,
                                                             LockMode mode, ByteRange range = {});

    // As `acquire`, and signs. If it must wait, it says "waiting for HOLDER to `task`".
    [[nodiscard]] static FileLock wait_for(const std::filesystem::path& file, LockMode mode,
                                           const std::string& task, ByteRange range = {});

    // Whether a request would be refused now. Needs only read access, and hinders nobody.
    [[nodiscard]] static bool is_taken(const std::filesystem::path& file, LockMode mode,
                                       ByteRange range = {});
    // Which other process is in the way of a request for one of `ranges`: "another weft", and then
    // what it has signed, as in " (ann on login1, pid 12: weft gc)".
    [[nodiscard]] static std::string holder(const std::filesystem::path& file, LockMode mode,
                                            const std::vector<ByteRange>& ranges = {{}});
    // Tells `holder` of the ranges taken so far, if the file can be written. See
    // base/signature.hpp.
    void sign();

    // Locks another range too, without another descriptor, or converts one without a gap. False,
    // and still held as before, if others are in the way.
    [[nodiscard]] bool try_extend(ByteRange range, LockMode mode);

    // A child that inherits this descriptor keeps the lock alive.
    [[nodiscard]] int fd() const { return fd_.get(); }

private:
    FileLock(std::filesystem::path file, LockMode mode);
    bool set(LockMode mode, int command, ByteRange range);

    std::filesystem::path file_;
    Fd fd_;
    std::vector<std::pair<ByteRange, LockMode>> unsigned_;
    std::vector<std::int64_t> pages_;  // that it has signed
};

}  // namespace weft

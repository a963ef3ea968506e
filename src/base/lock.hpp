// Locks between processes, on any host that shares the file system.
//
// They are fcntl locks, which NFS and Lustre honour, on open file descriptions: unlike classic
// ones they also exclude each other within a process, and closing another descriptor of the same
// file does not drop them. The kernel releases them when the holder dies, so none is ever stale.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "base/fd.hpp"

namespace weft {

enum class LockMode { shared, exclusive };

// One file can hold many locks, a byte each. The bytes need not exist.
struct ByteRange {
    std::int64_t start = 0;
    std::int64_t length = 0;  // 0: to the end, however far
};

// The file and its folders are made if missing. A shared lock needs only read access; if the file
// is missing and cannot be made, it is granted without one, so that read-only users can read.
class FileLock {
public:
    [[nodiscard]] static FileLock acquire(const std::filesystem::path& file, LockMode mode,
                                          ByteRange range = {});
    // Empty if someone else holds it.
    [[nodiscard]] static std::optional<FileLock> try_acquire(const std::filesystem::path& file,
                                                             LockMode mode, ByteRange range = {});

    // Converts the lock without a gap. False, and still held as before, if others are in the way.
    [[nodiscard]] bool try_change(LockMode mode);

    // Locks another range too, without another descriptor. False if others are in the way.
    [[nodiscard]] bool try_extend(ByteRange range, LockMode mode);

    // A child that inherits this descriptor keeps the lock alive.
    [[nodiscard]] int fd() const { return fd_.get(); }

private:
    FileLock(std::filesystem::path file, LockMode mode, ByteRange range);
    bool set(LockMode mode, int command);

    std::filesystem::path file_;
    ByteRange range_;
    Fd fd_;
};

}  // namespace weft

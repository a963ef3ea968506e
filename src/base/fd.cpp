#include "base/fd.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/terminal.hpp"

namespace weft {
namespace {

constexpr std::size_t most_of_a_file = 2'000'000'000;
constexpr std::size_t most_of_a_stream = 256'000'000;  // such as /dev/zero, behind a link

Error too_large(std::size_t limit) {
    return Error("it is larger than " + format_bytes(limit) + ", the most that weft reads at once");
}

std::size_t limit_on_reading(int fd) {
    struct stat status {};
    if (::fstat(fd, &status) != 0 || status.st_size == 0) return most_of_a_stream;
    if (std::cmp_greater(status.st_size, most_of_a_file)) throw too_large(most_of_a_file);
    return most_of_a_file;
}

}  // namespace

void throw_errno(const std::string& what) {
    const int code = errno;
    throw Error(what + ": " + std::generic_category().message(code));
}

Fd& Fd::operator=(Fd&& other) noexcept {
    if (this != &other) {
        close();
        fd_ = other.release();
    }
    return *this;
}

void Fd::close() noexcept {
    if (fd_ >= 0) ::close(release());
}

bool Fd::read_some(std::string& into) const {
    std::array<char, 65536> block;
    for (;;) {
        const ssize_t count = ::read(fd_, block.data(), block.size());
        if (count >= 0) {
            into.append(block.data(), static_cast<std::size_t>(count));
            return count > 0;
        }
        if (errno == EAGAIN) return true;
        if (errno != EINTR) throw_errno("read failed");
    }
}

std::string Fd::read_all() const {
    constexpr std::size_t small = 1 << 20;  // most files end before their limit is worth a call
    std::string content;
    std::optional<std::size_t> limit;
    while (read_some(content)) {
        if (content.size() < small) continue;
        if (!limit) limit = limit_on_reading(fd_);
        if (content.size() > *limit) throw too_large(*limit);
    }
    return content;
}

void Fd::write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(fd_, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno != EINTR) {
            throw_errno("write failed");
        }
    }
}

void Fd::set_nonblocking() const {
    if (::fcntl(fd_, F_SETFL, ::fcntl(fd_, F_GETFL) | O_NONBLOCK) != 0) throw_errno("fcntl failed");
}

Pipe Pipe::open() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
    return {Fd(ends[0]), Fd(ends[1])};
}

Fd memory_file(std::string_view content) {
    Fd fd(::memfd_create("weft", MFD_CLOEXEC));
    if (!fd) throw_errno("cannot make a file in memory");
    fd.write_all(content);
    ::lseek(fd.get(), 0, SEEK_SET);
    return fd;
}

}  // namespace weft

// A file descriptor with one owner. Every descriptor weft opens is close-on-exec: a child gets
// only those that its `Command` names.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace weft {

// Throws Error("<what>: <the text of errno>").
[[noreturn]] void throw_errno(const std::string& what);

class Fd {
public:
    Fd() = default;
    explicit Fd(int fd) : fd_(fd) {}
    Fd(Fd&& other) noexcept : fd_(other.release()) {}
    Fd& operator=(Fd&& other) noexcept;
    ~Fd() { close(); }

    [[nodiscard]] int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }
    int release() noexcept { return std::exchange(fd_, -1); }
    void close() noexcept;

    // Appends what one read gives, which may be nothing if non-blocking. False at end of file.
    bool read_some(std::string& into) const;
    [[nodiscard]] std::string read_all() const;
    void write_all(std::string_view bytes) const;
    void set_nonblocking() const;

private:
    int fd_ = -1;
};

struct Pipe {
    Fd read;
    Fd write;

    [[nodiscard]] static Pipe open();
};

// An anonymous file in memory, positioned at its start: input for a child that can never block.
[[nodiscard]] Fd memory_file(std::string_view content);

}  // namespace weft

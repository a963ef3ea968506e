#include "build/jobserver.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <tuple>

#include "base/error.hpp"
#include "base/file.hpp"

namespace weft::build {
namespace {

// Above what configure scripts and shells use for their own redirections.
constexpr int child_read_fd = 100;
constexpr int child_write_fd = 101;

}  // namespace

Jobserver::Jobserver(int jobs) : jobs_(jobs), pipe_(Pipe::open()) {
    if (jobs < 1 || jobs > max_jobs) {
        throw Error(fmt::format("cannot run {} jobs: the limit is {}", jobs, max_jobs));
    }
    ours_ = open_file(fmt::format("/proc/self/fd/{}", pipe_.read.get()), O_RDONLY | O_NONBLOCK);
    refill();
}

Jobserver::Token Jobserver::try_take() {
    char byte = 0;
    if (::read(ours_.get(), &byte, 1) != 1) return nullptr;
    ++taken_;
    return Token(this);
}

void Jobserver::share_with(weft::Command& command) const {
    command.fds.push_back({pipe_.read.get(), child_read_fd});
    command.fds.push_back({pipe_.write.get(), child_write_fd});
    command.env.value()["MAKEFLAGS"] =
        fmt::format("-j{} --jobserver-auth={},{}", jobs_, child_read_fd, child_write_fd);
}

// A make that is killed takes its bytes with it, and a pipe cannot say who holds what. But when no
// build runs, every slot is known to be free.
void Jobserver::give_back() noexcept {
    if (--taken_ == 0) return refill();
    std::ignore = ::write(pipe_.write.get(), "+", 1);
}

void Jobserver::refill() noexcept {
    std::array<char, max_jobs> bytes{};
    while (::read(ours_.get(), bytes.data(), bytes.size()) > 0) {
    }
    bytes.fill('+');
    std::ignore = ::write(pipe_.write.get(), bytes.data(), jobs_);
}

}  // namespace weft::build

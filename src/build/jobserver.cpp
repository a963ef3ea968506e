#include "build/jobserver.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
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
    put(jobs);
}

int Jobserver::taken() const {
    int left = jobs_;
    ::ioctl(ours_.get(), FIONREAD, &left);
    return std::max(jobs_ - left, 0);
}

Jobserver::Token Jobserver::try_take() {
    return line_.empty() && take(1) == 1 ? std::make_unique<Seat>(*this) : nullptr;
}

void Jobserver::share_with(weft::Command& command) const {
    command.fds.push_back({pipe_.read.get(), child_read_fd});
    command.fds.push_back({pipe_.write.get(), child_write_fd});
    command.env.value()["MAKEFLAGS"] =
        fmt::format("-j{} --jobserver-auth={},{}", jobs_, child_read_fd, child_write_fd);
}

int Jobserver::take(int most) noexcept {
    std::array<char, max_jobs> bytes{};
    const auto taken = most > 0 ? ::read(ours_.get(), bytes.data(), most) : 0;
    return taken > 0 ? static_cast<int>(taken) : 0;
}

void Jobserver::put(int slots) noexcept {
    std::array<char, max_jobs> bytes{};
    bytes.fill('+');
    if (slots > 0) std::ignore = ::write(pipe_.write.get(), bytes.data(), slots);
}

// A make that is killed takes its bytes with it, and a pipe cannot say who holds what. But when no
// build runs, or all of them wait, every slot that weft does not hold is known to be free.
void Jobserver::refill(int slots) noexcept {
    while (take(max_jobs) > 0) {
    }
    put(slots);
}

Jobserver::Seat::~Seat() {
    std::erase(pool_.line_, this);
    if (--pool_.seats_ == 0) {
        pool_.refill(pool_.jobs_);
    } else {
        pool_.put(held_);
    }
}

void Jobserver::Seat::ask(int least, int most) {
    if (is_asking()) return;
    most_ = std::clamp(most, 1, pool_.jobs_);
    least_ = std::clamp(least, 1, most_);
    if (least_ == 1) return;
    // Only the first in line holds slots while it waits, so that no two can wait for each other's.
    if (!pool_.line_.empty()) keep_only(0);
    pool_.line_.push_back(this);
}

std::optional<int> Jobserver::Seat::try_claim() {
    auto& line = pool_.line_;
    if (least_ > 1) {
        if (line.front() != this) return {};
        if (line.size() == pool_.seats_) pool_.refill(pool_.jobs_ - held_);
        const int even_share = pool_.jobs_ / static_cast<int>(line.size());
        gather(std::clamp(even_share, least_, most_));
        if (held_ < least_) return {};
        line.pop_front();
    } else if (line.empty()) {
        gather(most_);
    }
    least_ = most_ = 0;
    return held_;
}

void Jobserver::Seat::release() {
    if (!is_asking()) keep_only(1);
}

void Jobserver::Seat::gather(int most) {
    held_ += pool_.take(most - held_);
}

void Jobserver::Seat::keep_only(int slots) {
    pool_.put(std::exchange(held_, slots) - slots);
}

}  // namespace weft::build

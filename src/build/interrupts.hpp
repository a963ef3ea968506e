// Requests to stop, as events for a poll loop instead of as sudden death.
#pragma once

#include <csignal>

#include "base/fd.hpp"

namespace weft::build {

// Holds back SIGINT, SIGTERM, SIGHUP and SIGQUIT while it lives, unless they are being ignored, as
// under nohup. One that came is delivered when this goes, so weft still ends as its parent expects.
class Interrupts {
public:
    Interrupts();
    Interrupts(const Interrupts&) = delete;
    Interrupts& operator=(const Interrupts&) = delete;
    ~Interrupts();

    [[nodiscard]] int poll_fd() const { return fd_.get(); }
    [[nodiscard]] bool came() const;

private:
    sigset_t before_{};
    Fd fd_;
};

}  // namespace weft::build

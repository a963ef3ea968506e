#include "build/interrupts.hpp"

#include <poll.h>
#include <sys/signalfd.h>

namespace weft::build {

Interrupts::Interrupts() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        struct sigaction action {};
        ::sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);
    }
    fd_ = Fd(::signalfd(-1, &signals, SFD_CLOEXEC));
    if (!fd_) throw_errno("cannot watch for signals");
    ::sigprocmask(SIG_BLOCK, &signals, &before_);
}

Interrupts::~Interrupts() {
    ::sigprocmask(SIG_SETMASK, &before_, nullptr);
}

// The descriptor is never read, so the signal stays pending.
bool Interrupts::came() const {
    pollfd watched{fd_.get(), POLLIN, 0};
    return ::poll(&watched, 1, 0) > 0;
}

}  // namespace weft::build

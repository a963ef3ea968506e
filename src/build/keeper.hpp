// Runs a command so that nothing it starts outlives it, or weft.
//
// Signalling a process group is not enough: weft cannot signal anything once it has been killed,
// and tools such as Ninja move their children to other groups. So the command runs below a forked
// copy of weft, the keeper, which adopts every orphan and watches a socket that only weft holds.
// When the command ends or the socket closes, for whatever reason, the keeper ends them all.
#pragma once

#include <optional>

#include "base/process.hpp"

namespace weft::build {

class Keeper {
public:
    // The keeper holds `lock_fd` open, so that a lock lasts as long as any of the processes.
    // Must be called while weft has one thread.
    explicit Keeper(weft::Command command, int lock_fd = -1);
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;
    ~Keeper();  // stops, and waits

    // Readable once every process has ended.
    [[nodiscard]] int poll_fd() const { return lifeline_.get(); }
    // The command's status, once every process has ended.
    std::optional<ExitStatus> try_wait();
    // Starts to end them: SIGTERM, then SIGKILL after a second. Does not wait.
    void stop();

private:
    void reap();

    Fd lifeline_;
    int pid_ = -1;
    std::optional<ExitStatus> status_;
};

}  // namespace weft::build

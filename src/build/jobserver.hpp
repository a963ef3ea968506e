// One pool of job slots for all builds, in GNU make's protocol: a pipe with a byte for each free
// slot.
//
// weft takes a byte to start a build, which stands for the slot that every make assumes it has; the
// makes take the others themselves. A pipe rather than a FIFO, which only make 4.4 understands.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace weft::build {

class Jobserver {
    struct GiveBack {
        void operator()(Jobserver* pool) const noexcept { pool->give_back(); }
    };

public:
    // A slot, given back when this goes. It must outlive the processes that it was taken for.
    using Token = std::unique_ptr<Jobserver, GiveBack>;

    static constexpr int max_jobs = 4096;  // what the smallest pipe holds

    explicit Jobserver(int jobs);
    Jobserver(const Jobserver&) = delete;
    Jobserver& operator=(const Jobserver&) = delete;

    [[nodiscard]] int jobs() const { return jobs_; }
    [[nodiscard]] Token try_take();                            // null if no slot is free
    [[nodiscard]] int poll_fd() const { return ours_.get(); }  // readable when one may be

    // Lets `command`, whose environment must be set, and the makes below it use the pool.
    void share_with(weft::Command& command) const;

private:
    void give_back() noexcept;
    void refill() noexcept;

    int jobs_;
    int taken_ = 0;
    Pipe pipe_;
    Fd ours_;  // the read end again, non-blocking: older makes need theirs to block
};

}  // namespace weft::build

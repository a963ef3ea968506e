// One pool of job slots for all builds, in GNU make's protocol: a pipe with a byte for each free
// slot. A pipe rather than a FIFO, which only make 4.4 understands.
//
// weft takes a byte to start a build, which stands for the slot that every make assumes it has; the
// makes take the others themselves. For a tool that cannot, the build reserves slots. weft holds
// those too, so that they come back however the build ends.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "base/process.hpp"

namespace weft::build {

class Jobserver {
public:
    // A build's slots, given back when this goes. It must outlive the build's processes.
    class Seat {
    public:
        explicit Seat(Jobserver& pool) : pool_(pool) { ++pool_.seats_; }
        Seat(const Seat&) = delete;
        Seat& operator=(const Seat&) = delete;
        ~Seat();

        // Asks for `least` to `most` slots, its own among them; the build must then run nothing
        // until `try_claim` gives their number. Askers are served in turn, and before new builds.
        void ask(int least, int most);
        [[nodiscard]] bool is_asking() const { return most_ > 0; }
        [[nodiscard]] std::optional<int> try_claim();
        void release();  // back to one slot

        [[nodiscard]] int poll_fd() const { return pool_.poll_fd(); }

    private:
        void gather(int most);
        void keep_only(int slots);

        Jobserver& pool_;
        int held_ = 1;
        int least_ = 0;
        int most_ = 0;
    };
    using Token = std::unique_ptr<Seat>;

    static constexpr int max_jobs = 4096;  // what the smallest pipe holds

    explicit Jobserver(int jobs);
    Jobserver(const Jobserver&) = delete;
    Jobserver& operator=(const Jobserver&) = delete;

    [[nodiscard]] int jobs() const { return jobs_; }
    [[nodiscard]] int taken() const;                           // by weft and by the makes
    [[nodiscard]] Token try_take();                            // null if no slot is free
    [[nodiscard]] int poll_fd() const { return ours_.get(); }  // readable when one may be

    // Lets `command`, whose environment must be set, and the makes below it use the pool.
    void share_with(weft::Command& command) const;

private:
    int take(int most) noexcept;
    void put(int slots) noexcept;
    void refill(int slots) noexcept;

    int jobs_;
    std::size_t seats_ = 0;
    std::deque<const Seat*> line_;  // those that wait for more than one slot
    Pipe pipe_;
    Fd ours_;  // the read end again, non-blocking: older makes need theirs to block
};

}  // namespace weft::build

// Who does the work. The scheduler decides what is next and keeps the store; an executor only fills
// prefixes, here or elsewhere. Nothing blocks: work is a Task that the scheduler's loop advances.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/lock.hpp"
#include "build/forecast.hpp"
#include "spec/node.hpp"

namespace weft::build {

struct Failure {
    std::string message;
    std::string hint;
    std::string excerpt;        // of the log, ready to print
    std::filesystem::path log;  // empty if the build never started
    bool stops_all = false;     // every other build would fail in the same way
};

struct Usage {
    double cpu_seconds = 0;
    double seconds_waited = 0;  // for slots
};

constexpr const char* queued_phase = "queued";         // on a cluster
constexpr const char* waiting_phase = "waiting for ";  // and then who holds the lock

// What a task has to tell since it was last asked.
struct News {
    std::vector<std::string> phases;  // that began: "fetch", "unpack", "configure" ...
    std::uint64_t bytes = 0;          // of a download, so far
    std::uint64_t total_bytes = 0;
    std::string output;  // whole lines of the log
    std::string detail;  // to show beside the phase, while there is no output
    std::vector<std::string> notes;
    std::vector<std::string> warnings;
    std::optional<Usage> usage;  // of a build that ran to its end
    bool done = false;
    std::optional<Failure> failure;
    std::string stopped;  // where, if it ended early as it was asked to; then nothing is installed
};

// Destroying a task ends its processes, and waits for them.
class Task {
public:
    Task() = default;
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    virtual ~Task() = default;

    // Readable when there is something urgent to tell. Other news waits for the next tick.
    [[nodiscard]] virtual int poll_fd() const = 0;
    virtual News advance() = 0;
    // Starts to end the processes, so that many tasks can be destroyed in the time of one.
    virtual void stop() {}
};

class Executor {
public:
    Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    virtual ~Executor() = default;

    // Brings the node's sources near. Null if it has none.
    virtual std::unique_ptr<Task> fetch(const spec::NodePtr& node) = 0;
    // Has another weft install the node: that one takes the lock and enters it in the store, so the
    // work may outlive this one. Null if the node is for `try_build`.
    virtual std::unique_ptr<Task> delegate(const spec::NodePtr& /*node*/) { return nullptr; }
    // Fills the node's prefix, and sets aside an install that is there. Null if there is no room
    // for a build now.
    virtual std::unique_ptr<Task> try_build(const spec::NodePtr& node, const FileLock& lock) = 0;
    // Readable when there may be room again.
    [[nodiscard]] virtual int room_fd() const = 0;
    [[nodiscard]] virtual Slots slots() const = 0;
    // How many of them are taken just now, if that can be known.
    [[nodiscard]] virtual std::optional<int> busy_slots() const { return {}; }
};

}  // namespace weft::build

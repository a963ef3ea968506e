// Runs builds in forks of workers that are kept, since Python takes ten times as long to start and
// import the recipe API as to install a small package.
//
// A kept worker (weft_worker/serve.py) lives below a Keeper, runs no recipe itself, and has one
// fork at a time. It is used again only after a build that succeeded and left no process. Otherwise
// it ends as its fork did, and the keeper does the rest.
//
//   to the worker    FOLDER \0 DESCRIPTORS \0 COMMAND \0 JOB, with those descriptors attached
//   from the fork    "reserve LEAST MOST", which is answered with a number of slots; "release"
//   from the worker  "used CPU_MILLISECONDS"; "ready"
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "build/executor.hpp"
#include "build/jobserver.hpp"

namespace weft::build {

class Launcher {
    struct Channel;
    struct Server;

public:
    // One build. Like a Keeper, it leaves no process behind.
    class Run {
    public:
        // The last two words of `command` are the worker's command and its job. The lock lasts as
        // long as any process of the build, even if weft does not.
        Run(Launcher& launcher, const weft::Command& command, int lock_fd, Jobserver::Seat& seat);
        Run(const Run&) = delete;
        Run& operator=(const Run&) = delete;
        ~Run();

        [[nodiscard]] int poll_fd() const;
        // Also answers the build's requests for slots.
        std::optional<ExitStatus> try_wait();
        void stop();
        [[nodiscard]] const Usage& usage() const { return usage_; }

    private:
        void hear(std::string_view message);
        void grant();

        Launcher& launcher_;
        Jobserver::Seat& seat_;
        std::unique_ptr<Server> server_;  // null once it has been handed back
        bool has_hung_up_ = false;
        std::chrono::steady_clock::time_point asked_;
        Usage usage_;
    };

    Launcher();
    Launcher(const Launcher&) = delete;
    Launcher& operator=(const Launcher&) = delete;
    ~Launcher();

private:
    std::unique_ptr<Server> server_for(const weft::Command& command);

    std::vector<std::unique_ptr<Server>> idle_;
};

}  // namespace weft::build

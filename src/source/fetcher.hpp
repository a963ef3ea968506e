// Runs a Job in the program weft-source. A child rather than a thread: loading libcurl takes
// longer than a whole query, and a process can be stopped at any moment without harm, since all
// it makes is published by rename.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "source/job.hpp"

namespace weft::source {

class Fetcher {
public:
    // `program` is Layout::source_program(). Destroying a Fetcher that still runs stops it.
    Fetcher(const std::filesystem::path& program, const Job& job);

    // Polls readable when `read` has something to do; -1 once done.
    [[nodiscard]] int poll_fd() const { return events_.get(); }

    // The events since the last call. Never blocks.
    std::vector<Event> read();

    // The rest of the events. Blocks until done.
    std::vector<Event> finish();

    [[nodiscard]] bool done() const { return !events_; }

    // Once done: empty if every source is in place. A crash of the program is a Failure too.
    [[nodiscard]] const std::optional<Failure>& failure() const { return failure_; }

private:
    Fd events_;
    std::optional<Child> child_;
    std::string partial_line_;
    std::string stray_output_;
    std::optional<Failure> failure_;
};

struct JobResult {
    std::vector<Fetched> fetched;
    std::optional<Failure> failure;
};

// Does the whole job now, and prints its warnings.
[[nodiscard]] JobResult try_fetch(const std::filesystem::path& program, const Job& job);
// The same, but a failure is thrown as an Error.
void fetch_now(const std::filesystem::path& program, const Job& job);

}  // namespace weft::source

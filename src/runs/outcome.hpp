// What came of one run, as a plain value. Printing is the caller's job.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "doctor/report.hpp"

namespace weft::runs {

struct Outcome {
    enum class Result : std::uint8_t { passed, failed, not_run };

    spec::NodePtr node;
    std::string name;
    Result result = Result::not_run;
    std::string reason;                // why it failed, or was not run
    double latency = 0;                // microseconds one way, for 8 bytes
    double bandwidth = 0;              // megabytes a second, for 1 MiB
    std::vector<std::string> through;  // a layer each, from the top: "ucx", "posix+cma"
    std::vector<std::string> hosts;    // of the two processes, as they tell it
    std::string command;               // for a shell
    std::string output;
    std::vector<std::string> last_words;  // the end of a failed run's output
};

std::vector<doctor::Finding> failures_among(const std::vector<Outcome>& outcomes);

}  // namespace weft::runs

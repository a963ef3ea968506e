// One attempt to get one file, from a URL or a folder, or to make another HTTP request. Where the
// bytes go, and whether they are the right ones, is the caller's business.
//
// Each thread keeps its connections open for its next requests.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::source {

struct Request {
    std::string address;
    std::optional<std::string> proxy;       // "" for none; unset leaves it to the environment
    std::vector<std::string> barred_hosts;  // a redirect to one of these is not followed
    int timeout_seconds = 10;
    std::string method = "GET";
    std::vector<std::string> headers;  // each "Name: value"
    std::string authorization;         // a header's value, which follows no redirect elsewhere
    std::string_view body;             // of a PUT or a POST
};

struct Answer {
    enum class Kind {
        delivered,
        missing,      // this place does not have it, or will not give it
        interrupted,  // asking again may help
        unreachable,  // nothing else at this place is worth asking for
    };
    Kind kind = Kind::delivered;
    std::string why;
    bool is_final = false;  // of `missing`: it is not there, whoever asks
    long status = 0;
    bool is_from_elsewhere = false;                           // a redirect led to another server
    std::map<std::string, std::string, std::less<>> headers;  // by name, in lower case
    std::string page;  // the start of what came with an error

    [[nodiscard]] std::string header(std::string_view name) const;  // empty if there is none
};

// Is given each block, and the size of the whole file or 0. What it throws ends the transfer.
using Sink = std::function<void(std::string_view block, std::uint64_t total)>;

[[nodiscard]] Answer download(const Request& request, const Sink& sink);

// Repeats `attempt` after a pause, a few times, while it is interrupted. A server may ask for
// a longer pause, and gets up to a minute.
[[nodiscard]] Answer with_retries(const std::function<Answer()>& attempt);

}  // namespace weft::source

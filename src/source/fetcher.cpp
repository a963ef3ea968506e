#include "source/fetcher.hpp"

#include <poll.h>

#include "base/error.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "source/wire.hpp"

namespace weft::source {

Fetcher::Fetcher(const std::filesystem::path& program, const Job& job) {
    const Fd input = memory_file(encode(job));
    Pipe output = Pipe::open();
    // In a group of its own, so that Ctrl-C reaches weft alone and is not reported as a failure.
    child_.emplace(Command{.argv = {program},
                           .in = input.get(),
                           .out = output.write.get(),
                           .err = output.write.get(),
                           .own_group = true});
    events_ = std::move(output.read);
    events_.set_nonblocking();
}

std::vector<Event> Fetcher::read() {
    std::vector<Event> events;
    if (done() || !child_) return events;
    const bool open = events_.read_some(partial_line_);

    const std::size_t whole = open ? partial_line_.rfind('\n') + 1 : partial_line_.size();
    for (const auto line : split_lines(std::string_view(partial_line_).substr(0, whole))) {
        if (auto event = decode_event(line)) {
            if (const auto* failure = std::get_if<Failure>(&*event)) failure_ = *failure;
            events.push_back(std::move(*event));
        } else {
            stray_output_.append("\n  ").append(line);
        }
    }
    partial_line_.erase(0, whole);
    if (open) return events;

    events_.close();
    if (const ExitStatus status = child_->wait(); !status.ok() && !failure_) {
        failure_ = Failure{"weft-source ended with " + status.str() + stray_output_};
        events.emplace_back(*failure_);
    }
    return events;
}

std::vector<Event> Fetcher::finish() {
    std::vector<Event> events;
    while (!done()) {
        pollfd watched{poll_fd(), POLLIN, 0};
        ::poll(&watched, 1, -1);
        for (auto& event : read()) events.push_back(std::move(event));
    }
    return events;
}

JobResult try_fetch(const std::filesystem::path& program, const Job& job) {
    Fetcher fetcher(program, job);
    JobResult result;
    for (const Event& event : fetcher.finish()) {
        if (const auto* warning = std::get_if<Warning>(&event)) warn(warning->message);
        if (const auto* fetched = std::get_if<Fetched>(&event)) result.fetched.push_back(*fetched);
    }
    result.failure = fetcher.failure();
    return result;
}

void fetch_now(const std::filesystem::path& program, const Job& job) {
    if (const auto failure = try_fetch(program, job).failure)
        throw Error(failure->message, failure->hint);
}

}  // namespace weft::source

// A file in the trace-event JSON format, which Perfetto and chrome://tracing open.
//
// Each event is written when it happens, over the document's closing brackets and followed by new
// ones. So the file is whole JSON however weft ends, and can be opened while it grows. To write it
// all at the end would take a signal handler, and still lose it to SIGKILL.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "base/fd.hpp"

namespace weft::build {

class Timeline {
public:
    using Time = std::int64_t;  // in microseconds from the start
    using Track = int;
    using Details = std::map<std::string, std::variant<std::string, double>>;

    // A slice of weft's own track, for as long as this lives. Does nothing without a timeline.
    class Span {
    public:
        Span(Timeline* timeline, std::string_view name);
        Span(const Span&) = delete;
        Span& operator=(const Span&) = delete;
        ~Span();  // NOLINT(bugprone-exception-escape): only for want of memory

    private:
        Timeline* timeline_;
    };

    // Throws an Error if the file cannot be written. A later failure is a warning, and ends the
    // timeline there: no build is lost for its sake.
    explicit Timeline(std::filesystem::path file);

    [[nodiscard]] Time now();                // never the same twice
    Track add_track(std::string_view name);  // below the others

    // A track's slices must nest, so `end` closes the one that began last.
    void begin(Track track, std::string_view category, std::string_view name,
               const Details& details = {}, std::optional<Time> earlier = {});
    void end(Track track, const Details& details = {});
    void mark(Track track, std::string_view name, const Details& details);  // an instant
    void count(std::string_view name, const Details& values);

private:
    struct Event;

    void add(const Event& event);
    [[nodiscard]] bool append(std::string_view text);

    std::filesystem::path file_;
    Fd fd_;
    std::size_t size_ = 0;  // without the closing brackets
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    Time latest_ = 0;
    Track tracks_ = 0;
};

}  // namespace weft::build

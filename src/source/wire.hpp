// How Fetcher and weft-source talk: the job is one JSON document on standard input, and each
// event is one line of JSON on standard output.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "source/job.hpp"

namespace weft::source {

[[nodiscard]] std::string encode(const Job& job);
[[nodiscard]] Job decode_job(std::string_view text);

[[nodiscard]] std::string encode(const Event& event);  // ends in a newline
[[nodiscard]] std::optional<Event> decode_event(std::string_view line);

}  // namespace weft::source

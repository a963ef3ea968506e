// The causes of a refusal, and what to change, for a person and for a script.
#pragma once

#include "cli/output/json.hpp"
#include "solve/advice.hpp"
#include "why/graph.hpp"

namespace weft::cli {

// "openmpi/package.py:728" for a recipe; any other place in full.
std::string short_origin(const Origin& origin);

// Indented lines, each after a newline, with their origins in a column. `fd` is the stream that
// they are for.
std::string remarks_text(const std::vector<why::Remark>& rows, int fd = 1);

// The same for causes, in at most `room` lines.
std::string causes_text(const std::vector<solve::Cause>& causes, const recipe::Catalog& catalog,
                        std::size_t room, int fd = 2);

Json causes_json(const std::vector<solve::Cause>& causes);

// It carries its JSON to whoever reports it, since a refusal from a stale index is dropped.
struct Refusal : Error {
    using Error::Error;
    std::string json;  // empty unless it was asked for
};

// Looks for changes that would help.
Refusal refusal(const solve::Problem& problem, const std::vector<solve::Cause>& causes, bool json);

// To standard output, if this is a Refusal that has any.
void print_json_of(const Error& error);

}  // namespace weft::cli

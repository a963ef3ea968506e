// What the words of a command line mean, where several commands read them alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/spec.hpp"

namespace weft::cli {

class Arguments;

// Throws a UsageError unless the words are one spec.
spec::Spec one_spec(const std::vector<std::string>& words, const Arguments& args);

// The value of --deptype. Throws a UsageError.
spec::DepTypes parse_types(const std::string& list, const Arguments& args);

// Whether a pattern matches, in any case, or there is none. One without wildcards matches anywhere.
bool matches_any(const std::vector<std::string>& patterns, std::string_view text);

}  // namespace weft::cli

// Settings of Spack before 1.0, rewritten in today's form as they are read. The values keep their
// places, so a later error still names the line that the user wrote.
#pragma once

#include <string>
#include <vector>

#include "config/scopes.hpp"
#include "config/value.hpp"

namespace weft::config {

// Like part_of, with one notice if anything was translated.
[[nodiscard]] Value modern_part_of(const Scopes& scopes, const Scope& scope,
                                   const std::string& section);

// An install tree's root without its `$padding[:LENGTH]`, and that as a `padded_length`, or null.
struct PaddedRoot {
    Value folder;
    Value length;
};
[[nodiscard]] PaddedRoot split_padding(const Value& root);

// An entry of `externals` for each of `compilers` whose programs are here. None of them is run.
[[nodiscard]] std::vector<Value> legacy_compilers(const Scopes& scopes);

}  // namespace weft::config

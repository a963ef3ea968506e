// The rows of archspec's table that say how each compiler builds for a target.
#pragma once

#include <span>
#include <string_view>

#include "spec/target.hpp"

namespace weft::spec {

struct Tuning {
    std::size_t row;  // of the target, in all_targets()
    std::string_view compiler, oldest, newest;
    std::string_view flags;  // empty when no version of the compiler will do
    std::string_view name;   // the compiler's name for the target
};

std::span<const Tuning> tunings_of(const Target& target);

}  // namespace weft::spec

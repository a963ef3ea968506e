// What a recipe's definitions of a variant say of one value.
#pragma once

#include <algorithm>
#include <string_view>

#include "solve/graph.hpp"
#include "solve/package.hpp"

namespace weft::solve {

bool has(const auto& values, std::string_view value) {
    return std::ranges::find(values, value) != values.end();
}

// The cost of `value` under `definition`, defaults first; 0 if it cannot have it.
long position(const recipe::VariantDef& definition, std::string_view value);

bool is_default(const Package& package, const recipe::VariantDef& definition,
                std::string_view value);

bool is_single(const VariantVars& variant);

// Whether being asked for can make any difference to the value.
bool minds_being_asked(const Package& package, const VariantVars& variant, std::string_view value);

}  // namespace weft::solve

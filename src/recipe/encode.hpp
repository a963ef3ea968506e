// Turns a worker's description of a recipe into its section of the index.
//
// Specs are parsed here, not in Python: each distinct text once for the whole repository.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/error.hpp"
#include "recipe/words.hpp"
#include "spec/spec.hpp"

namespace weft::recipe {

struct ParsedSpec {
    spec::Spec spec;
    std::string text;  // canonical
};

class SpecCache {
public:
    // The spec that says all of `texts`. Throws an Error if one is wrong or they clash.
    const ParsedSpec& all_of(std::span<const std::string_view> texts);

private:
    std::unordered_map<std::string, ParsedSpec> parsed_;
    std::string key_;
};

// Each gives an fb::Recipe. A directive that is wrong makes the first a failure too.
[[nodiscard]] std::string encode_recipe(std::string_view name, const std::string& file,
                                        Words description, SpecCache& specs);
[[nodiscard]] std::string encode_failure(const Origin& where, std::string_view message);

}  // namespace weft::recipe

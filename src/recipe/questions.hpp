// The recipe code that a solve must run. Each answer is kept on disk until the recipe is read
// again, so that a warm command starts no Python.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "recipe/catalog.hpp"
#include "recipe/python.hpp"

namespace weft::recipe {

// Both throw an Error with the file and line if the recipe's code fails.
struct Questions {
    const Python& python;
    const Recipe& recipe;
    std::uint64_t edition;
    std::filesystem::path folder;  // of the answers

    [[nodiscard]] std::vector<RuntimeRule> runtime_rules(const spec::Node& compiler) const;
    // `ordinal` counts the definitions of that name.
    [[nodiscard]] std::optional<std::string> rejection(
        std::string_view variant, std::uint32_t ordinal,
        const std::vector<std::string>& values) const;
};

}  // namespace weft::recipe

// What an index was made from: each input is a question and the answer that it had then.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "recipe/repository.hpp"

namespace weft::recipe {

struct Input {
    enum class Kind : std::uint8_t {
        file,        // its size and times
        path,        // whether it exists, and as what
        variable,    // of the environment
        program,     // where PATH finds it, so that other changes to PATH go unnoticed
        repository,  // which one has this namespace
        host,        // its name and kernel, for recipes that ask about it or run programs
    };

    Kind kind = Kind::file;
    std::string key;
    std::string state;

    auto operator<=>(const Input&) const = default;
};

[[nodiscard]] Input::Kind input_kind(std::string_view name);

// The answer now. A relative path starts at the descriptor `folder`.
[[nodiscard]] std::string observe(Input::Kind kind, const char* key,
                                  const std::vector<Repository>& repositories, int folder = -1);

// Whether `observe` would answer `state`. For a file this allocates nothing.
[[nodiscard]] bool still_holds(Input::Kind kind, const char* key, std::string_view state,
                               const std::vector<Repository>& repositories, int folder);

// The input for a file or folder that is about to be read.
[[nodiscard]] Input file_input(const std::string& path);

}  // namespace weft::recipe

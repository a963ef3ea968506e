// Takes the search paths out of a command line, so that they can be merged with the build's own.
// All else keeps its order, which matters to the linker.
#pragma once

#include "cc/call.hpp"
#include "cc/settings.hpp"

namespace weft::cc {

struct Arguments {
    Words includes;         // -I
    Words system_includes;  // -isystem
    Words library_paths;    // -L
    Words run_paths;        // -rpath, in any of its spellings
    Words rest;
};

// Also drops and replaces the flags that the settings ask it to, such as -Werror.
[[nodiscard]] Arguments sort_out(const Words& words, const Call& call, const Settings& settings);

}  // namespace weft::cc

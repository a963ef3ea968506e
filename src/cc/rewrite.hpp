// The command that a call becomes. Pure, so that it is tested without a compiler.
//
// It adds the spec's flags and the dependencies' include, library and run paths, and orders each
// kind of path: the store first, then other folders, the system's last. So a stray -L/usr/lib in a
// Makefile cannot put the system's copy of a library before the one that was solved for.
#pragma once

#include <string>
#include <string_view>

#include "cc/call.hpp"
#include "cc/settings.hpp"

namespace weft::cc {

struct Rewritten {
    Words command;
    bool through_ccache = false;
};

[[nodiscard]] Rewritten rewrite(const Call& call, const Words& arguments, const Settings& settings);

// PATH without the wrapper's folders or the working directory, so that it cannot call itself.
[[nodiscard]] std::string path_without_wrapper(std::string_view path, const Settings& settings);

}  // namespace weft::cc

// Fills mirrors and proves them whole. A git source's `destination` is a folder to work in.
#pragma once

#include "source/program/search.hpp"

namespace weft::source {

// The source is stored once, by its checksum or commit, and its other paths are links to that. What
// the mirror has already is checked and kept.
[[nodiscard]] Outcome add_to_mirror(const Source& source, Job job, const Report& report);

// Looks exactly where an install would, and reads every byte. It writes to no mirror or cache.
[[nodiscard]] Outcome verify_in_mirrors(const Source& source, Job job, const Report& report);

}  // namespace weft::source

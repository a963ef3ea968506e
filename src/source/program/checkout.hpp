// Turns a git source into a source folder, which appears whole or not at all. A source that names
// its commit is kept in the cache, as an archive of the clone.
#pragma once

#include "source/job.hpp"
#include "source/program/search.hpp"

namespace weft::source {

[[nodiscard]] Outcome check_out(const Source& source, const Job& job, const Report& report);

}  // namespace weft::source

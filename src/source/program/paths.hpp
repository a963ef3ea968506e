// Where a mirror, or the cache, keeps a source. The layout is Spack's, with names of weft's own
// for clones, since Spack's do not tell one with submodules or history from one without.
#pragma once

#include <string>
#include <vector>

#include "source/job.hpp"

namespace weft::source {

// "_source-cache/archive/1a/1a88...3c.tar.xz".
[[nodiscard]] std::string checksum_path(const Source& source);

// "_source-cache/git/COMMIT-SHAPE.tar.gz". With no commit, the branch or tag stands for it.
[[nodiscard]] std::string clone_path(const Source& source);
// "_source-cache/git/OWNER/REPOSITORY/COMMIT.tar.gz"; empty with no commit.
[[nodiscard]] std::string spack_clone_path(const Source& source);

// Every path that it may have, the most exact first and "PACKAGE/NAME-VERSION.tar.gz" last.
[[nodiscard]] std::vector<std::string> mirror_paths(const Source& source);

}  // namespace weft::source

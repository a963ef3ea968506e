// Who holds a lock. The kernel names no process for a lock on an open file description, and none
// on another host, so a holder writes itself into a page of the lock file:
//
//   1 UID HOST PID
//   COMMAND
//   w1f00 r2a41 ...     how it holds each range, and the range's start
//
// The first number is the format. A page is only ever shown: no lock depends on it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/lock.hpp"

namespace weft {

constexpr std::size_t signature_size = 4096;  // or hosts would write back each other's bytes

// As many whole pages as it takes.
std::vector<std::string> signatures_for(const std::vector<std::pair<ByteRange, LockMode>>& held);

// "ann on login1, pid 12: weft gc", if that is another process, and holds one of `ranges` in a way
// that excludes `mode`.
std::optional<std::string> signer_in_the_way(std::string_view page, LockMode mode,
                                             const std::vector<ByteRange>& ranges);

}  // namespace weft

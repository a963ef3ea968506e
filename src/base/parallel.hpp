// Work on several CPUs.
#pragma once

#include <cstddef>
#include <functional>

namespace weft {

// The CPUs that this process may run on, but no more than `ceiling`.
[[nodiscard]] int usable_cpus(int ceiling);

// Calls `work` with each number below `count`, starting them in order. Throws what one of them did.
void in_parallel(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work);

}  // namespace weft

// A loop whose turns run on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace weft {

// Calls `work` with each number below `count`, starting them in order. Throws what one of them did.
void in_parallel(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work);

}  // namespace weft

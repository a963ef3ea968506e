// The name under which something is made before it is renamed into place.
//
// A killed writer leaves its draft, so the name says whose it is, and the next writer in that
// folder removes it: at once if it can see that the process has gone, and otherwise after a day.
// Locks would tell sooner, but caches and module trees may lie where there are none.
#pragma once

#include <filesystem>

namespace weft {

// A new name in `folder`. The first that a thread asks for there also removes the dead drafts.
[[nodiscard]] std::filesystem::path draft_in(const std::filesystem::path& folder);

void remove_dead_drafts(const std::filesystem::path& folder);  // those that it may

}  // namespace weft

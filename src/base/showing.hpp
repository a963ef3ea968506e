// Messages quote what archives, servers, locks and settings say. All of them pass through here, so
// that no single one has to remember to.
#pragma once

#include <string>
#include <string_view>

namespace weft {

// Without the user name and password of any URL, and with each control character that could move
// a terminal's cursor or give it orders spelled out, as `\x1b`. Colours stay.
[[nodiscard]] std::string fit_to_show(std::string_view message);

}  // namespace weft

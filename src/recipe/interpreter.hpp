// Choosing the Python that runs recipes. Each candidate is started once and asked, so that an
// unfit one is named here and not blamed on the first recipe that it meets.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft::recipe {

// `named`, which is $WEFT_PYTHON; else the first fit Python in the folders of `search_path`.
// Throws an Error that says what is wrong with each that it tried.
std::string choose_interpreter(const std::optional<std::string>& named,
                               std::string_view search_path);

}  // namespace weft::recipe

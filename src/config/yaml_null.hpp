// What the reader and the printer of YAML must agree on.
#pragma once

#include <string_view>

namespace weft::config {

// Of text without quotes.
constexpr bool means_null(std::string_view text) {
    return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
}

}  // namespace weft::config

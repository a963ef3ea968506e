// What `config add` and `config remove` do to a document.
#pragma once

#include <string_view>

#include "config/document.hpp"

namespace weft::config {

// "packages:all:target:[zen3]" as a map of sections. `::` after a key marks it as replacing.
[[nodiscard]] Value parse_setting(std::string_view setting);

// Lays one entry of such a map over the document, as a stronger scope would be.
void add_setting(Document& document, const Value& section);

// Takes out a key, or one value of it, and the keys above that are left empty. False if the
// document has no such thing.
bool remove_setting(Document& document, std::string_view setting);

// The first key of a setting.
[[nodiscard]] std::string section_named_by(std::string_view setting);

}  // namespace weft::config

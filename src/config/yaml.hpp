// Values from YAML text and back. This is the only part of the layer that sees libyaml.
#pragma once

#include <string>
#include <string_view>

#include "config/value.hpp"

namespace weft::config {

// Aliases and `<<` are expanded. An empty file is a null value. Throws an Error with the place.
Value parse_yaml(std::string_view text, Source source);

// Takes the mark that says how to merge off the end of a key.
Value::Merge take_mark(std::string& key);

// Without a final newline. With `flow`, on one line in brackets.
std::string print_yaml(const Value& value, bool flow);

}  // namespace weft::config

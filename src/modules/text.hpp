// Modules in Tcl and in Lua. Whatever comes from a recipe or a setting is written as a string.
#pragma once

#include <string>
#include <string_view>

#include "modules/module.hpp"

namespace weft::modules {

std::string text_of(const Module& module, Kind kind);

// The hash of the install that a file's text was written for; empty if weft did not write it.
std::string_view owner_of(std::string_view text);

// The line of a .modulerc that keeps a module out of `module avail`.
std::string hiding_line(const std::string& name, Kind kind);

}  // namespace weft::modules

// A diagram as a finished picture, laid out by Graphviz.
//
// Nearly every package depends on the compiler and its runtimes, so a picture with all arrows is a
// tangle. One that others imply is left out, and a box's tooltip names all its dependencies.
#pragma once

#include <filesystem>
#include <string>

#include "cli/output/diagram.hpp"

namespace weft::cli {

// Graphviz's `dot`. Throws an Error if there is none.
std::filesystem::path find_dot();

std::string draw_svg(const Diagram& diagram, const std::filesystem::path& dot);

}  // namespace weft::cli

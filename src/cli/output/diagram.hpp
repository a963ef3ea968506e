// A dependency graph reduced to labels and arrows, and the plain ways to write one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/terminal.hpp"
#include "cli/installs/availability.hpp"
#include "spec/node.hpp"

namespace weft::cli {

struct Diagram {
    struct Arrow {
        std::size_t to = 0;
        spec::DepTypes types = 0;
        std::string virtuals;
    };
    struct Box {
        std::string id;
        std::string label;
        std::string nickname;  // the shortest text that tells it from the others
        std::vector<Arrow> arrows;
        spec::NodePtr node;  // null if nothing was solved
        std::optional<Availability> availability;
    };

    std::vector<Box> boxes;
    std::vector<std::size_t> roots;
};

// One line a box. Each hangs from its dependent that is nearest to a root, and names on its own
// line the dependencies that hang elsewhere. A lane for each arrow would fill the screen by twenty
// boxes, since nearly all of them depend on the compiler.
std::string draw_text(const Diagram& diagram, const Terminal& terminal);

// For Graphviz. With `show_types`, an arrow's colours are its dependency types.
std::string draw_dot(const Diagram& diagram, bool show_types);

// In quotes, for Graphviz. A spec.json from elsewhere can hold any name.
std::string dot_string(std::string_view text);

// Roots, nodes and edges, on one line.
std::string diagram_json(const Diagram& diagram);

}  // namespace weft::cli

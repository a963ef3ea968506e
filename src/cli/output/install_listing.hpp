// Lists of installs or cached packages, as `find` prints them.
#pragma once

#include <string>
#include <vector>

#include "base/terminal.hpp"
#include "store/store.hpp"

namespace weft::cli {

struct Listing {
    const store::Store& store;
    std::string pattern;
    std::size_t hash_length = 0;
    bool dependencies = false;
    bool paths = false;
    Terminal terminal = Terminal::of(1);

    [[nodiscard]] std::string plain(const std::vector<store::Install>& installs) const;
    // Under a heading for each architecture and set of compilers.
    [[nodiscard]] std::string grouped(const std::vector<store::Install>& installs) const;

private:
    struct Line {
        std::string text;
        const spec::Node* node = nullptr;  // null for the blank line after a tree
    };

    [[nodiscard]] Line line(const spec::Node& node, std::size_t depth) const;
    // Each node once, where it is nearest to the root.
    void add_tree(const spec::Node& root, std::vector<Line>& lines) const;
};

// Each once, and before its dependencies if those are asked for.
std::vector<spec::NodePtr> nodes_to_list(const std::vector<store::Install>& installs,
                                         bool dependencies);

}  // namespace weft::cli

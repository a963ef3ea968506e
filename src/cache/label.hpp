// What a package's files are called in each kind of cache.
#pragma once

#include <string>

#include "spec/node.hpp"

namespace weft::cache {

struct Label {
    std::string name;
    std::string version;
    std::string hash;
    std::string arch;
    std::string compiler;  // "gcc-12.2.0"

    static Label of(const spec::Node& node);

    [[nodiscard]] std::string manifest() const;     // in layout 3
    [[nodiscard]] std::string old_spec() const;     // in layout 2, without ".sig"
    [[nodiscard]] std::string old_archive() const;  // in layout 2
    [[nodiscard]] std::string tag() const;          // in a registry
};

// The hash at the end of a manifest's name or a tag.
std::string hash_in(std::string_view entry);

}  // namespace weft::cache

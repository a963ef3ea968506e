// How a site wants its store. The layout applies only to what is installed from now on: the index,
// or failing that the prefix itself, says where an install is.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "spec/node.hpp"
#include "store/access.hpp"

namespace weft::store {

struct Projection {
    spec::Spec when;
    std::string pattern;  // a format string, such as "{name}/{version}-{hash:7}"
    std::string where;    // it is written, for messages
};

struct Options {
    std::vector<Projection> projections;           // the first that matches is used
    std::size_t padded_length = 0;                 // of the part of a prefix before its projection
    std::vector<std::filesystem::path> upstreams;  // roots, of weft's stores or of Spack's
    std::filesystem::path cache;                   // where the indexes of Spack's are kept
    bool mends_index = false;  // even in a query, if it is damaged; never an upstream's
    // By package, or "all". Nothing leaves it to the umask. Only writers ask.
    std::function<std::optional<Access>(std::string_view)> access;
    // Lets a projection name a virtual. Asked about a node only until its place is first known.
    spec::Provides provides;
};

}  // namespace weft::store

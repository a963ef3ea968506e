// Concrete specs as text, in Spack's format strings and Spack's tree, which users' scripts read.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace weft::spec {

// A node's line in `spec`, and the shortest text that names one node.
constexpr std::string_view display_format =
    "{name}{@version}{compiler_flags}{variants}{ namespace=namespace_if_anonymous}"
    "{ platform=architecture.platform}{ os=architecture.os}{ target=architecture.target}"
    "{/abstract_hash}{compilers}";
constexpr std::string_view short_format = "{name}{@version}{/hash:7}";

struct FormatOptions {
    bool color = false;
    std::function<std::string(const Node&)> prefix;  // for `{prefix}`; externals know their own
};

// "{name}{@version}{/hash:7} {^mpi.name}". Throws an Error for a field that it does not know.
std::string format(const Node& node, std::string_view pattern, const FormatOptions& options = {});

struct TreeOptions {
    enum class Cover : std::uint8_t { nodes, edges, paths };  // what is shown only once

    std::string_view pattern = display_format;
    FormatOptions format;
    std::function<std::string(const Node&)> status;  // starts each line: "[+]  ", " -   "
    std::size_t hash_length = 0;                     // 7 for `-l`, 32 for `-L`
    bool types = false;                              // "[bl  ]"
    Cover cover = Cover::nodes;
    DepTypes follow = dep::all;
    std::size_t indent = 0;
    bool carets = true;  // `^` before each dependency
};

// A line for each node, every one ending in a newline.
std::string tree(const std::vector<NodePtr>& roots, const TreeOptions& options = {});

}  // namespace weft::spec

// index.json: how Spack lists a store's installs, and a binary cache's packages. Versions 5 to 8.
//
// A large one is 200 MB, so no more than one record is a document tree at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace weft::spec {

struct DatabaseRecord {
    NodePtr node;
    std::string path;  // its prefix, if it has or had one
    std::int64_t time = 0;
    bool is_installed = false;
    bool is_explicit = false;
    bool is_deprecated = false;  // then its prefix is a link to that of another
    bool in_buildcache = false;
};

struct Database {
    std::vector<DatabaseRecord> records;
    std::vector<std::string> left_out;  // why, for each record that cannot be used
};

// The text of the spec.json that a prefix holds, if it has one.
using SpecInPrefix = std::function<std::optional<std::string>(const std::string& prefix)>;

// A store does not list what it has from its own upstreams: those nodes are read from the prefixes
// that use them. Throws an Error, which names `source`, if the text is damaged or too new or old.
Database read_database(std::string_view text, const std::string& source,
                       const SpecInPrefix& spec_in = {});

// Before Spack 1.0 a node named its compiler and did not depend on it. Such a node is given a build
// dependency on an external that is nowhere, so that `%gcc@12` and `{compiler.name}` need no second
// way to work. This is that external; null for any other node.
const Node* legacy_compiler(const Node& node);

}  // namespace weft::spec

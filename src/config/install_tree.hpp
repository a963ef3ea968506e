// The settings that shape a store: its layout, its permissions and its upstreams.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/scopes.hpp"
#include "spec/spec.hpp"

namespace weft::config {

struct InstallTree {
    struct Projection {
        spec::Spec when;  // empty for `all`, which comes last
        std::string pattern;
        std::string where;
    };
    std::vector<Projection> projections;
    std::size_t padded_length = 0;
    bool allow_sgid = true;
};

struct Permissions {
    unsigned mode = 0755;
    std::string group;  // a name or a number; empty for the user's own
    std::string where;  // the group is written
};

InstallTree read_install_tree(const Scopes& scopes);
// By package, each completed from "all". Only those that have any.
std::map<std::string, Permissions, std::less<>> read_permissions(const Scopes& scopes);
// The roots of the upstreams' stores, Spack's with their padding. It warns of one that has none.
std::vector<std::filesystem::path> read_upstreams(const Scopes& scopes);
// Where their own modules of a kind, "tcl" or "lmod", are.
std::vector<std::filesystem::path> read_upstream_module_roots(const Scopes& scopes,
                                                              std::string_view kind);

// Throws an Error if this host has no such group.
std::optional<unsigned> group_id(const Permissions& permissions);

}  // namespace weft::config

// The `modules` section as one tree, and the part of it that `load` shares with module files.
#pragma once

#include <string>
#include <vector>

namespace weft::config {

class Section;
struct Scopes;
struct Value;

// If a prefix has `folder`, that goes in front of `variable`.
struct Inspection {
    std::string folder;  // to be appended to a prefix: "/bin", or "" for the prefix itself
    std::string variable;

    bool operator==(const Inspection&) const = default;
};

// With the defaults below it, and old keys under their present names.
Section modules_section(const Scopes& scopes);
void warn_of_old_module_keys(const Scopes& scopes);  // once a file

std::vector<Inspection> inspections_in(const Value& prefix_inspections);
std::vector<Inspection> read_prefix_inspections(const Scopes& scopes);

}  // namespace weft::config

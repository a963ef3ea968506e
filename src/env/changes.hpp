// Changes to environment variables, kept as operations so that they fit any shell's present state.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::env {

struct Change {
    // Stored by number: add new ones at the end.
    enum class Kind : std::uint8_t {
        set,
        unset,
        prepend_path,
        append_path,
        remove_path,
        remove_first_path,
        remove_last_path,
        append_flags,
        remove_flags,
        prune_duplicate_paths,
        deprioritize_system_paths,
    };

    Kind kind = Kind::set;
    std::string name;
    std::string value;
    std::string separator = ":";

    bool operator==(const Change&) const = default;
};

// The new value of each variable that was touched; none if it is to be unset.
using Values = std::map<std::string, std::optional<std::string>>;
using Lookup = std::function<std::optional<std::string>(const std::string& name)>;

// A path that is already in a list is moved, not repeated, so that loading twice changes nothing.
Values evaluate(const std::vector<Change>& changes, const Lookup& current);

// Keeps empty items, but "" has none.
std::vector<std::string> list_items(std::string_view list, std::string_view separator);

// /usr, /usr/lib and their kin: folders that every program searches anyway.
bool is_system_path(std::string_view path);

}  // namespace weft::env

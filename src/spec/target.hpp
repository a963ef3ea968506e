// CPU microarchitectures, from archspec's table, compiled in so that no command parses it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/version.hpp"

namespace weft::spec {

struct Target {
    std::string_view name;
    std::string_view vendor;    // "generic" for x86_64_v3 and its kin
    std::string_view parents;   // names, with spaces between
    std::string_view features;  // likewise
    std::string_view cpu_part;  // ARM's part number, or empty
    int generation = 0;         // of POWER

    [[nodiscard]] bool has_feature(std::string_view feature) const;  // knows archspec's aliases
    [[nodiscard]] const Target& family() const;
    [[nodiscard]] const Target& generic() const;  // the best generic ancestor, or this
    [[nodiscard]] std::vector<const Target*> ancestors() const;  // in archspec's order
    [[nodiscard]] bool runs(const Target& other) const;          // `other` is this or an ancestor
    // False only where the table knows the compiler and that version cannot tune for this target.
    [[nodiscard]] bool supported_by(std::string_view compiler, const Version& version) const;
    // Empty for a compiler that the table does not know. Throws an Error unless supported_by().
    [[nodiscard]] std::string flags(std::string_view compiler, const Version& version) const;
};

std::span<const Target> all_targets();
const Target* find_target(std::string_view name);

// Whether `name` lies in `ranges`, the text after `target=`: "x86_64:", "a,b", ":haswell".
bool target_in(std::string_view name, std::string_view ranges);
// What two such lists have in common, as a third; empty when they have nothing.
std::string target_intersection(std::string_view a, std::string_view b);

// "Fujitsu" for ARM's implementer code "0x46". An unknown code is returned as it is.
std::string_view arm_vendor(std::string_view code);

}  // namespace weft::spec

// The few facts about an ELF file that the loader does not print. Where its needs are found is the
// loader's to say: see loader.hpp.
//
// They are read with <elf.h> alone. libelf would be one more shared library to load at every start,
// or LGPL code inside the program, and cluster nodes often lack readelf.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::doctor {

struct Elf {
    unsigned machine = 0;
    std::string interpreter;  // a program's loader
    std::string soname;
    std::string build_id;  // hexadecimal; empty if the linker wrote none
    std::vector<std::string> needed;

    // Nothing unless `file` is a readable program or shared library of this host's word size.
    static std::optional<Elf> read(const std::filesystem::path& file);
};

// Differs between two builds, and survives a copy, a touch and, given a build id, a strip. It reads
// 2 MiB at most. Empty if `file` cannot be read.
std::string identity_of(const std::filesystem::path& file);

}  // namespace weft::doctor

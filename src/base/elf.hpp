// The few facts about an ELF file that weft needs. Where its needs are found is the loader's to
// say: see doctor/loader.hpp.
//
// They are read with <elf.h> alone. libelf would be one more shared library to load at every start,
// or LGPL code inside the program, and cluster nodes often lack readelf.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct Elf {
    // Of the file's bytes.
    struct Span {
        std::size_t offset = 0;
        std::size_t size = 0;

        [[nodiscard]] bool holds(std::size_t at) const { return at - offset < size; }
    };

    struct RunPath {
        Span text;
        std::size_t entry = 0;  // the offset of the dynamic entry that points to it
        bool is_rpath = false;  // DT_RPATH, and not DT_RUNPATH
    };

    unsigned machine = 0;
    std::string interpreter;  // a program's loader
    Span interpreter_room;    // with its NUL
    std::string soname;
    std::string build_id;  // hexadecimal; empty if the linker wrote none
    std::vector<std::string> needed;
    std::vector<RunPath> run_paths;
    std::vector<Span> loaded;  // the rest, such as debugging data, is not read by the program

    // Nothing unless `file` is a readable program or shared library of this host's word size.
    static std::optional<Elf> read(const std::filesystem::path& file);
    static std::optional<Elf> parse(std::string_view bytes);
};

// Differs between two builds, and survives a copy, a touch and, given a build id, a strip. It reads
// 2 MiB at most. Empty if `file` cannot be read.
std::string identity_of(const std::filesystem::path& file);

}  // namespace weft

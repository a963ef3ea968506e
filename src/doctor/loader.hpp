// What a file would load, as the host's own loader tells it.
//
// Only the loader gets it all right: RPATH against RUNPATH, $ORIGIN, ld.so.cache, hwcaps folders
// and symbol versions. It is started on the file in its tracing mode, as `ldd` does, where it maps
// the libraries and runs none of their code. It is always the loader of weft itself, never one that
// the file names, which could be any program. A trace takes about a millisecond.
#pragma once

#include "base/elf.hpp"

namespace weft::doctor {

struct Load {
    std::string name;            // as it was asked for: "libucp.so.0"
    std::filesystem::path path;  // where the loader found it; empty if it did not
    std::filesystem::path file;  // the same with links followed; a Survey fills it in
};

struct Trace {
    std::vector<Load> loads;              // direct and indirect
    std::vector<std::string> complaints;  // a symbol version that is missing, a damaged library
};

class Loader {
public:
    Loader();

    // False for a static program, another processor's, or one with a libc of its own.
    [[nodiscard]] bool can_trace(const Elf& elf) const;
    // `library_path` is the value of LD_LIBRARY_PATH.
    [[nodiscard]] Trace trace(const std::filesystem::path& file,
                              const std::string& library_path) const;

private:
    Elf weft_;
};

}  // namespace weft::doctor

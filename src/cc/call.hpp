// What a call is: the name it came under gives the tool, and its arguments how far it goes.
#pragma once

#include <string>
#include <string_view>

#include "cc/settings.hpp"

namespace weft::cc {

enum class Mode {
    query,        // asks for the version: nothing is added
    preprocess,   // -E, or cpp itself
    to_assembly,  // -S
    compile,      // -c
    link,         // through the compiler, perhaps compiling first
    linker,       // ld itself
};

// A language, and the parts of variable names that belong to it.
struct Language {
    const char* name;      // as recipes depend on it
    const char* compiler;  // SPACK_CC
    const char* flags;     // SPACK_CFLAGS
    const char* target;    // SPACK_TARGET_ARGS_CC

    [[nodiscard]] bool is_fortran() const { return std::string_view(name) == "fortran"; }
};

struct Call {
    std::string name;
    Mode mode = Mode::link;
    const Language* language = nullptr;  // none for cpp and ld, which are found through PATH

    [[nodiscard]] bool compiles() const { return mode == Mode::compile || mode == Mode::link; }
    [[nodiscard]] bool links() const { return mode == Mode::link || mode == Mode::linker; }
};

// `program` is argv[0]. Refuses a name that is no known compiler's or linker's.
[[nodiscard]] Call classify(std::string_view program, const Words& arguments);

// As Spack's wrapper names them in its logs: vcheck, cpp, as, cc, ccld, ld.
[[nodiscard]] std::string_view mode_name(Mode mode);

}  // namespace weft::cc

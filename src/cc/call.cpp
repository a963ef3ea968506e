#include "cc/call.hpp"

#include <algorithm>
#include <array>

namespace weft::cc {
namespace {

struct Family {
    Language language;
    std::string_view names;
};

constexpr std::array<Family, 4> families{{
    {{"c", "CC", "CFLAGS", "TARGET_ARGS_CC"},
     "amdclang armclang c89 c99 cc clang craycc fcc gcc icc icx nvc pgcc xlc xlc_r"},
    {{"cxx", "CXX", "CXXFLAGS", "TARGET_ARGS_CXX"},
     "CC FCC amdclang++ armclang++ c++ clang++ crayCC g++ icpc icpx nvc++ pgc++ xlc++ xlc++_r"},
    {{"fortran", "FC", "FFLAGS", "TARGET_ARGS_FORTRAN"},
     "amdflang armflang crayftn f90 f95 fc flang frt ftn gfortran ifort ifx nagfor nvfortran "
     "pgfortran xlf90 xlf90_r"},
    {{"fortran", "F77", "FFLAGS", "TARGET_ARGS_FORTRAN"}, "f77 pgf77 xlf xlf_r"},
}};

const Language& language_of(const std::string& name) {
    for (const auto& family : families) {
        const Words names = pieces(family.names, " ");
        if (std::find(names.begin(), names.end(), name) != names.end()) return family.language;
    }
    throw Refusal("called as '" + name + "', which is no compiler or linker that it knows");
}

bool asks_for_version(const Words& arguments) {
    return std::any_of(arguments.begin(), arguments.end(), [](const std::string& word) {
        return word == "--version" || word == "-dumpversion" || word == "-v" || word == "-V";
    });
}

Mode compiler_mode(const Words& arguments) {
    for (const auto& word : arguments) {
        if (word == "-c") return Mode::compile;
        if (word == "-S") return Mode::to_assembly;
        if (word == "-E") return Mode::preprocess;
    }
    return Mode::link;
}

}  // namespace

Call classify(std::string_view program, const Words& arguments) {
    const std::string name(program.substr(program.rfind('/') + 1));
    if (name == "cpp") return {name, Mode::preprocess};
    const bool query = asks_for_version(arguments);
    if (name == "ld" || name.starts_with("ld.")) return {name, query ? Mode::query : Mode::linker};
    return {name, query ? Mode::query : compiler_mode(arguments), &language_of(name)};
}

std::string_view mode_name(Mode mode) {
    constexpr std::array names{"vcheck", "cpp", "as", "cc", "ccld", "ld"};
    return names.at(static_cast<std::size_t>(mode));
}

}  // namespace weft::cc

#include "build/environment.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace weft::build {
namespace {

constexpr std::string_view misleading =
    // Tools and their flags.
    "CC CCC CPP CXX CXXCPP F77 FC MPICC MPICXX MPIF77 MPIF90 MPIFC "
    "CFLAGS CPPFLAGS CXXFLAGS FCFLAGS FCLIBS FFLAGS FLIBS LDFLAGS LDLIBS LIBS "
    // Where to look for headers, libraries and modules.
    "CPATH CPLUS_INCLUDE_PATH C_INCLUDE_PATH OBJC_INCLUDE_PATH CMAKE_PREFIX_PATH "
    "LD_LIBRARY_PATH LD_PRELOAD LD_RUN_PATH LIBRARY_PATH "
    "LUA_CPATH LUA_PATH PYTHONHOME PYTHONPATH R_ENVIRON R_HOME "
    // Left by a make that started weft.
    "DESTDIR GNUMAKEFLAGS MAKEFILES MAKEFLAGS MAKELEVEL MAKEOVERRIDES MFLAGS";

}  // namespace

Environ clean_environment(Environ variables) {
    const auto names = split_words(misleading);
    std::erase_if(variables, [&](const auto& variable) {
        const std::string& name = variable.first;
        // CMake finds a package through NAME_ROOT=FOLDER, but OMPI_ALLOW_RUN_AS_ROOT=1 is a switch.
        const bool is_hint =
            name.ends_with("_ROOT") && variable.second.find('/') != std::string::npos;
        // The compiler wrapper obeys SPACK_*.
        return is_hint || name.starts_with("SPACK_") ||
               std::ranges::find(names, name) != names.end();
    });
    variables["CONFIG_SITE"] = "/dev/null";  // or the system's may move `lib` to `lib64`
    return variables;
}

}  // namespace weft::build

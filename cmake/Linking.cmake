# A query takes a few milliseconds, and each shared library adds up to one more to start-up. So
# whatever has an archive is linked statically.
include(CheckLinkerFlag)

find_package(fmt 9 REQUIRED GLOBAL)

foreach(linker mold lld)
    if(WEFT_CONDA_PREFIX)  # it has a linker that suits its compiler
        break()
    endif()
    check_linker_flag(CXX -fuse-ld=${linker} WEFT_HAVE_${linker})
    if(WEFT_HAVE_${linker})
        add_link_options(-fuse-ld=${linker})
        break()
    endif()
endforeach()

add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--as-needed,--gc-sections)

# Hiding the archives' symbols keeps libcurl, or Python, from binding to our copy of a library.
if(WEFT_SANITIZE)
    # A sanitizer stands in for the runtime's functions, so its own archive must stay in sight.
    foreach(archive crypto sqlite3 yaml)  # one at a time: mold 1.10 cannot read a list
        add_link_options(LINKER:--exclude-libs=lib${archive}.a)
    endforeach()
else()
    check_linker_flag(CXX "-static-libstdc++;-static-libgcc" WEFT_HAVE_STATIC_RUNTIME)
    # A shared fmt loads the shared runtime, and an exception cannot pass from one to another.
    if(WEFT_HAVE_STATIC_RUNTIME AND fmt_VERSION VERSION_LESS 10)
        add_link_options("$<$<LINK_LANGUAGE:CXX>:-static-libstdc++;-static-libgcc>")
    endif()
    add_link_options(LINKER:--exclude-libs,ALL)
endif()

# find_package(SQLite3) takes this cache entry as its answer.
find_library(SQLite3_LIBRARY NAMES libsqlite3.a sqlite3)
find_library(WEFT_LIBYAML NAMES libyaml.a yaml REQUIRED)

if(fmt_VERSION VERSION_LESS 10)
    add_library(weft_fmt STATIC "${CMAKE_CURRENT_LIST_DIR}/fmt_archive.cpp")
    target_include_directories(weft_fmt SYSTEM PUBLIC
        $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
    add_library(weft_fmt INTERFACE)
    target_link_libraries(weft_fmt INTERFACE fmt::fmt)
    # Without this, fmt 12's <fmt/core.h> lacks fmt::format.
    target_compile_definitions(weft_fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

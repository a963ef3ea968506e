# The presets `asan` and `tsan` set this. It needs clang.
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers for all of weft, as -fsanitize takes them")
if(NOT WEFT_SANITIZE)
    return()
endif()

add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all
    -fno-omit-frame-pointer -gline-tables-only)
add_link_options(-fsanitize=${WEFT_SANITIZE})
# Most of weft's memory is in strings and vectors, whose spare room looks valid to a sanitizer.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# Python has no sanitizer's runtime, so a library that it loads must bring one along.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-runtime-dir
    OUTPUT_VARIABLE runtime_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(APPEND CMAKE_SHARED_LINKER_FLAGS " -shared-libsan -Wl,-rpath,${runtime_folder}")

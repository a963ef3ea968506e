cmake_minimum_required(VERSION 3.25)
include(cmake/Conda.cmake)
project(weft VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

option(WEFT_TESTS "Build the tests" ON)

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

include(cmake/Layers.cmake)
include(cmake/Layout.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Linking.cmake)

# Lowest first. A folder may use only those before it.
foreach(layer base spec host source config recipe solve why store cache doctor build runs env modules cli cc capi)
    if(EXISTS "${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt")
        add_subdirectory(src/${layer})
    endif()
endforeach()

include(cmake/Manual.cmake)
add_subdirectory(bench)
include(cmake/Packaging.cmake)

if(WEFT_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(fuzz)
endif()

# Builds with an environment made from environment.yml, and with none of the host's libraries.
# What is built finds the environment's libraries and its Python without activation.
set(WEFT_CONDA_PREFIX "" CACHE PATH "A conda environment to take all dependencies from")
if(NOT WEFT_CONDA_PREFIX)
    return()
endif()

set(CMAKE_C_COMPILER "${WEFT_CONDA_PREFIX}/bin/gcc")
set(CMAKE_CXX_COMPILER "${WEFT_CONDA_PREFIX}/bin/g++")
set(Python3_EXECUTABLE "${WEFT_CONDA_PREFIX}/bin/python3")

set(CMAKE_PREFIX_PATH "${WEFT_CONDA_PREFIX}")
set(CMAKE_FIND_ROOT_PATH "${WEFT_CONDA_PREFIX}")
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)

set(CMAKE_INSTALL_RPATH "${WEFT_CONDA_PREFIX}/lib")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

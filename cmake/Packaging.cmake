# `cpack --preset release` makes a .deb and a tarball of the installed tree, in build/packages.
if(WEFT_CONDA_PREFIX)  # such a build works only beside its environment
    return()
endif()

set(CPACK_PACKAGE_CONTACT "The weft project" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "source package manager for HPC that runs Spack's recipes")
set(CPACK_PACKAGE_DESCRIPTION
    "weft solves, builds and installs scientific software from source, without root.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR TGZ)
find_program(WEFT_SHLIBDEPS dpkg-shlibdeps)
if(WEFT_SHLIBDEPS OR EXISTS /etc/debian_version)  # there CPack says what is missing
    list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.9)")

# Only recommended, since a site may have its compilers and tools from elsewhere.
block(PROPAGATE CPACK_DEBIAN_PACKAGE_RECOMMENDS)
    set(list "${PROJECT_SOURCE_DIR}/debian-packages.txt")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list}")
    file(STRINGS "${list}" lines REGEX "^run ")
    list(TRANSFORM lines REPLACE "^run " "")
    string(REGEX MATCHALL "[^ ;]+" names "${lines}")
    list(JOIN names ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
endblock()

include(CPack)

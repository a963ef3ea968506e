# Most of a file's compile time goes to its headers, so the release preset, a unity build, compiles
# each target as one unit. A file's private names must therefore differ from its neighbours'. Files
# with flags of their own stay apart.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_UNITY_BUILD)
    # GCC takes an included .cpp for a header.
    add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

# weft_layer(NAME [USES layer...] [LINKS library...] [EXCEPT file...])
#
# Makes the library weft_NAME from the calling folder. A layer sees only the headers of the layers
# it USES, through a private tree of links, so that an upward #include does not compile.
function(weft_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS;EXCEPT")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
    list(REMOVE_ITEM sources "" ${arg_EXCEPT})
    add_library(weft_${name} STATIC ${sources})

    set(visible "${PROJECT_BINARY_DIR}/layers/${name}")
    file(MAKE_DIRECTORY "${visible}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${visible}/${name}" SYMBOLIC)
    target_include_directories(weft_${name} PUBLIC "${visible}")

    foreach(layer IN LISTS arg_USES)
        if(NOT TARGET weft_${layer})
            message(FATAL_ERROR "${name}/ may not use ${layer}/, which is not below it")
        endif()
        target_link_libraries(weft_${name} PUBLIC weft_${layer})
    endforeach()
    target_link_libraries(weft_${name} PUBLIC ${arg_LINKS})
endfunction()

find_package(LibArchive REQUIRED)

# As in source/, only program/ links the heavy libraries.
file(GLOB program CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" program/*.cpp)
weft_layer(cache USES base spec source config store LINKS nlohmann_json::nlohmann_json
    EXCEPT ${program})

add_executable(weft-cache ${program})
target_link_libraries(weft-cache PRIVATE weft_cache weft_transfer LibArchive::LibArchive)
target_include_directories(weft-cache SYSTEM PRIVATE "${WEFT_OPENSSL_INCLUDE_DIR}")
weft_place(weft-cache libexec/weft)

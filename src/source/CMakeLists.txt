find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(CURL 7.62 REQUIRED)
find_package(LibArchive REQUIRED)

# The layer is only the client. The work is in program/, which alone links the heavy libraries.
file(GLOB program CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" program/*.cpp)
weft_layer(source USES base LINKS nlohmann_json::nlohmann_json EXCEPT ${program})

# weft-cache makes its requests in the same way.
set(transfer program/download.cpp program/url.cpp)
add_library(weft_transfer STATIC ${transfer})
target_link_libraries(weft_transfer PUBLIC weft_source PRIVATE CURL::libcurl)

list(REMOVE_ITEM program ${transfer})
add_executable(weft-source ${program})
target_link_libraries(weft-source PRIVATE weft_transfer LibArchive::LibArchive)
weft_place(weft-source libexec/weft)

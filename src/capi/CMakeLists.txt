add_library(weft-capi SHARED calls.cpp specs.cpp targets.cpp versions.cpp)
target_link_libraries(weft-capi PRIVATE weft_host nlohmann_json::nlohmann_json)
weft_place(weft-capi lib/weft)

find_package(nlohmann_json REQUIRED)
weft_layer(build USES base spec source config recipe store cache doctor)
target_link_libraries(weft_build PRIVATE nlohmann_json::nlohmann_json)

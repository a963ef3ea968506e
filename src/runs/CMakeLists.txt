find_package(nlohmann_json REQUIRED)
weft_layer(runs USES base spec config doctor build)
target_link_libraries(weft_runs PRIVATE nlohmann_json::nlohmann_json)

find_package(nlohmann_json REQUIRED)
weft_layer(env USES base spec config store)
target_link_libraries(weft_env PRIVATE nlohmann_json::nlohmann_json)

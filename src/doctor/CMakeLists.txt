find_package(nlohmann_json REQUIRED)
weft_layer(doctor USES base spec host config store)
target_link_libraries(weft_doctor PRIVATE nlohmann_json::nlohmann_json)

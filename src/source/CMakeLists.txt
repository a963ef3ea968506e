find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
weft_layer(source USES base LINKS nlohmann_json::nlohmann_json)

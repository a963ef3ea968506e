find_package(SQLite3 REQUIRED)
find_package(nlohmann_json REQUIRED)
weft_layer(store USES base spec)
target_link_libraries(weft_store PRIVATE SQLite::SQLite3 nlohmann_json::nlohmann_json)

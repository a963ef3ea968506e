find_package(nlohmann_json REQUIRED GLOBAL)

set(cpus "${PROJECT_SOURCE_DIR}/third_party/archspec/microarchitectures.json")
set(generator "${CMAKE_CURRENT_SOURCE_DIR}/make_target_table.py")
add_custom_command(
    OUTPUT target_table.inc
    COMMAND Python3::Interpreter "${generator}" "${cpus}" target_table.inc
    DEPENDS "${generator}" "${cpus}"
    VERBATIM)

weft_layer(spec USES base)
target_sources(weft_spec PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/target_table.inc")
target_include_directories(weft_spec PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(weft_spec PRIVATE nlohmann_json::nlohmann_json)

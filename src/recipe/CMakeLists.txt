find_program(FLATC flatc REQUIRED)
find_path(WEFT_FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

weft_layer(recipe USES base spec config)

add_custom_command(
    OUTPUT index_generated.h
    COMMAND "${FLATC}" --cpp --scoped-enums "${CMAKE_CURRENT_SOURCE_DIR}/index.fbs"
    DEPENDS index.fbs)
target_sources(weft_recipe PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/index_generated.h")
target_include_directories(weft_recipe SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(weft_recipe SYSTEM PUBLIC "${WEFT_FLATBUFFERS_INCLUDE_DIR}")
target_compile_definitions(weft_recipe PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

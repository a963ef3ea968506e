find_package(CLI11 REQUIRED)

set(layers "")
foreach(layer base spec host config recipe solve store build env)
    if(TARGET weft_${layer})
        list(APPEND layers ${layer})
    endif()
endforeach()
weft_layer(cli USES ${layers} LINKS CLI11::CLI11 EXCEPT main.cpp)
set_source_files_properties(program.cpp PROPERTIES
    COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
# Parsing a dozen words needs no optimising, and CLI11 takes long to optimise.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The table of commands: commands/NAME.cpp defines NAME_command.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/commands" commands/*.cpp)
list(TRANSFORM commands REPLACE "\\.cpp$" "_command")
list(JOIN commands ", " commands)
configure_file(all_commands.cpp.in all_commands.cpp @ONLY)

add_executable(weft main.cpp "${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp")
target_link_libraries(weft PRIVATE weft_cli)
weft_place(weft bin)

find_package(CLI11 REQUIRED)

weft_layer(cli USES why runs modules LINKS CLI11::CLI11 EXCEPT main.cpp)
target_compile_definitions(weft_cli PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
# Parsing a dozen words needs no optimising, and CLI11 takes long to optimise.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(WEFT_SANITIZE)  # optimising it all would take longer than any run of it saves
    target_compile_options(weft_cli PRIVATE -O0)
endif()

# In a unity build the commands are one unit, and what they share is another.
file(GLOB_RECURSE shared CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER shared EXCLUDE REGEX "^(command\\.cpp|commands/)")
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
set_source_files_properties(${shared} PROPERTIES UNITY_GROUP shared)
set_source_files_properties(${commands} PROPERTIES UNITY_GROUP commands)
set_target_properties(weft_cli PROPERTIES UNITY_BUILD_MODE GROUP)

# The table of commands: commands/NAME.cpp defines NAME_command.
list(TRANSFORM commands REPLACE "^.*/(.*)\\.cpp$" "\\1_command")
list(JOIN commands ", " commands)
configure_file(all_commands.cpp.in all_commands.cpp @ONLY)

add_executable(weft main.cpp "${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp")
target_link_libraries(weft PRIVATE weft_cli)
weft_place(weft bin)

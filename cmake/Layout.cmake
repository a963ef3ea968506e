# A build folder has the shape of an installed tree, so weft finds its parts the same way in both:
#
#     bin/weft   libexec/weft/   lib/weft/   share/weft/{doctor,python,recipes,shell}

# weft_place(TARGET FOLDER): builds TARGET in FOLDER of the build tree, and installs it there.
function(weft_place target folder)
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
    install(TARGETS ${target} DESTINATION "${folder}")
    add_dependencies(product ${target})
    if(WEFT_SANITIZE)
        target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/sanitizer_options.cpp")
        set_source_files_properties("${PROJECT_SOURCE_DIR}/cmake/sanitizer_options.cpp"
            PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
    endif()
endfunction()

# All that weft needs to run, without the tests.
add_custom_target(product)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/weft")
foreach(folder doctor python recipes shell)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/weft/${folder}"
        SYMBOLIC)
    install(DIRECTORY ${folder} DESTINATION share/weft PATTERN __pycache__ EXCLUDE)
endforeach()
configure_file(cmake/Bytecode.cmake.in Bytecode.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/Bytecode.cmake")

install(FILES README.md LICENSE-APACHE LICENSE-MIT DESTINATION share/doc/weft)
install(DIRECTORY docs examples third_party DESTINATION share/doc/weft
    PATTERN __pycache__ EXCLUDE PATTERN microarchitectures.json EXCLUDE)

# In a folder of its own, since recipes may put that of sys.executable on a build's PATH.
set(own_python "${PROJECT_BINARY_DIR}/libexec/weft/python/python3")
file(REMOVE "${own_python}")
if(WEFT_CONDA_PREFIX)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/weft/python")
    file(CREATE_LINK "${Python3_EXECUTABLE}" "${own_python}" SYMBOLIC)
    install(FILES "${own_python}" DESTINATION libexec/weft/python)
endif()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Each folder named after a layer becomes one program, test_LAYER.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(layer IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS "${layer}/*.cpp")
    if(sources AND TARGET weft_${layer})
        add_executable(test_${layer} ${sources})
        target_link_libraries(test_${layer} PRIVATE weft_${layer} GTest::gtest_main GTest::gmock rapidcheck)
        target_include_directories(test_${layer} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
        target_compile_definitions(test_${layer} PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
        # Test code is quick to run and slow to optimise.
        target_compile_options(test_${layer} PRIVATE -O0)
        add_test(NAME ${layer} COMMAND test_${layer} --gtest_brief=1)
        set_tests_properties(${layer} PROPERTIES ENVIRONMENT "WEFT_OFFLINE=1;RC_PARAMS=seed=1")
    endif()
endforeach()
add_dependencies(test_source weft-source)
target_include_directories(test_recipe SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/src/recipe")
set_source_files_properties(solve/brute_force.cpp PROPERTIES COMPILE_OPTIONS -O1)  # but for this

# The distribution's Python comes first, since that is the one its pytest is installed for.
find_program(WEFT_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

function(add_pytest name path)
    add_test(NAME ${name} COMMAND "${WEFT_TEST_PYTHON}" -m pytest -q -rs "${path}"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_property(TEST ${name} PROPERTY ENVIRONMENT
        WEFT_OFFLINE=1
        "WEFT_BINARY=${PROJECT_BINARY_DIR}/bin/weft"
        "WEFT_CAPI=${PROJECT_BINARY_DIR}/lib/weft/libweft-capi.so")
endfunction()

add_pytest(python tests/python)
add_pytest(docs tests/docs)

# The long suites are a test for each file, such as cli/views, so that ctest fills the cores.
foreach(suite cli tools)
    file(GLOB files CONFIGURE_DEPENDS "${suite}/test_*.py")
    foreach(file IN LISTS files)
        string(REGEX REPLACE ".*/test_(.*)\\.py$" "\\1" topic "${file}")
        add_pytest(${suite}/${topic} "${file}")
    endforeach()
endforeach()

# The real build of Open MPI, which only `./check --all` runs. Being the longest, it starts first.
add_pytest(stack tests/stack)
set_tests_properties(stack PROPERTIES LABELS stack COST 10000)

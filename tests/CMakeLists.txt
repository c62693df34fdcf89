# C++ tests. Those that drive the toolkit from outside are in Python: see scripts/test.

add_custom_target(unit_tests)

# heddle_test(NAME SOURCES ... LINK targets...)
function(heddle_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${ARG_SOURCES})
  add_dependencies(unit_tests ${name})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARG_LINK} GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

add_subdirectory(support)
add_subdirectory(compiler)
add_subdirectory(dnn)
add_subdirectory(driver)
add_subdirectory(fuzz)
add_subdirectory(ptx)
add_subdirectory(reports)
add_subdirectory(tiles)

# So that one workflow preset runs every test. Under tsan these are the ones for streams, events and graphs.
if(HEDDLE_SANITIZER_RUNTIME)
  set(selection)
  if(HEDDLE_SANITIZER STREQUAL "tsan")
    # The checker allocates in its handler of faults, and counts the frames above a call.
    set(selection -k "stream or event or graph or soak" --ignore=tests/test_check.py)
  endif()
  add_test(NAME toolkit COMMAND build/venv/bin/pytest -q -n auto ${selection}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(toolkit PROPERTIES TIMEOUT 7200 RUN_SERIAL ON
    ENVIRONMENT "HEDDLE_BUILD=${PROJECT_BINARY_DIR};HEDDLE_SANITIZER_RUNTIME=${HEDDLE_SANITIZER_RUNTIME}")
endif()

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
add_subdirectory(dnn)
add_subdirectory(driver)
add_subdirectory(ptx)
add_subdirectory(tiles)

# NAME.cpp is a libFuzzer target, NAME/ holds its seeds and the inputs that once broke it, and NAME.dict
# its words. The fuzz preset builds NAME_fuzzer; any other build replays the folder as a test.

add_custom_target(fuzzers)

# heddle_fuzzer(NAME [SOURCES more...] LINK targets...)
function(heddle_fuzzer name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  if(HEDDLE_SANITIZER STREQUAL "fuzz")
    add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}.cpp ${ARG_SOURCES})
    target_link_libraries(${name}_fuzzer PRIVATE ${ARG_LINK} -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzzer)
  else()
    heddle_test(${name}_replay SOURCES ${name}.cpp ${ARG_SOURCES} LINK replay ${ARG_LINK})
    set_property(TEST ${name}_replay APPEND PROPERTY ENVIRONMENT INPUTS=${CMAKE_CURRENT_SOURCE_DIR}/${name})
  endif()
endfunction()

add_library(replay OBJECT EXCLUDE_FROM_ALL replay.cpp)
target_link_libraries(replay PUBLIC heddle_support GTest::gtest)

heddle_fuzzer(command_line LINK heddle_command_line)
heddle_fuzzer(container LINK heddle_support)
heddle_fuzzer(ptx SOURCES ptx_mutator.cpp LINK heddle_cpu_jit heddle_cpu_lower heddle_cpu_exec)
if(TEST ptx_replay)
  set_property(TEST ptx_replay APPEND PROPERTY ENVIRONMENT TO_MACHINE_CODE=1)
endif()
heddle_fuzzer(trace LINK heddle_profile_report nlohmann_json::nlohmann_json)

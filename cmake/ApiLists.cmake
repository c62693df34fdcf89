# Lists derived from an API's public headers by scripts/list_api.py.

set(HEDDLE_LIST_API ${PROJECT_SOURCE_DIR}/scripts/list_api.py)

# Lets `target` and its users include "NAME_functions.inc" and "NAME_enumerators.inc".
# heddle_api_lists(target NAME STATUS type HEADERS ... [OPTIONS for the script...] [DEPENDS files...])
function(heddle_api_lists target name)
  cmake_parse_arguments(ARG "" "STATUS" "HEADERS;OPTIONS;DEPENDS" ${ARGN})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${folder})
  foreach(list functions enumerators)
    set(output ${folder}/${name}_${list}.inc)
    add_custom_command(OUTPUT ${output}
      COMMAND Python3::Interpreter ${HEDDLE_LIST_API} ${list} ${ARG_HEADERS} --status ${ARG_STATUS} --output ${output}
        ${ARG_OPTIONS}
      DEPENDS ${HEDDLE_LIST_API} ${ARG_HEADERS} ${ARG_DEPENDS} VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
  target_include_directories(${target} PUBLIC ${folder})
endfunction()

# Building `coverage_pages` rewrites the tables in docs/PAGE.md, and a test checks that they are current.
# heddle_coverage_page(PAGE STATUS type HEADERS ... SOURCES folders... [SUPPORTED functions...] [OPTIONS ...])
add_custom_target(coverage_pages)
function(heddle_coverage_page page)
  cmake_parse_arguments(ARG "" "STATUS" "HEADERS;SOURCES;SUPPORTED;OPTIONS" ${ARGN})
  list(TRANSFORM ARG_SOURCES PREPEND --sources=)
  list(TRANSFORM ARG_SUPPORTED PREPEND --supported=)
  set(command Python3::Interpreter ${HEDDLE_LIST_API} coverage ${ARG_HEADERS} ${ARG_SOURCES} ${ARG_SUPPORTED}
    ${ARG_OPTIONS} --status ${ARG_STATUS} --output ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  add_custom_target(${page} COMMAND ${command} VERBATIM)
  add_dependencies(coverage_pages ${page})
  add_test(NAME ${page} COMMAND ${command} --check)
endfunction()

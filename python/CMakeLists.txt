# The toolkit holds the Python package, so that `heddle exec` and `heddle run` offer it to any Python.

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} heddle/*.py heddle/py.typed)
set(copies)
foreach(module IN LISTS modules)
  set(copy ${HEDDLE_TOOLKIT}/share/heddle/python/${module})
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${copy} DEPENDS ${module} COMMENT "")
  list(APPEND copies ${copy})
endforeach()
add_custom_target(heddle_python ALL DEPENDS ${copies})
add_dependencies(heddle heddle_python)

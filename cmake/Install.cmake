# The toolkit goes whole into PREFIX/lib/heddle. Only Heddle's own names are linked into PREFIX/bin, so an
# nvcc or a cuda.h of NVIDIA's is never shadowed.

# Precompiled preludes hold the paths they were made at. An installed toolkit makes its own, in the cache.
install(DIRECTORY ${HEDDLE_TOOLKIT}/ DESTINATION lib/heddle USE_SOURCE_PERMISSIONS MESSAGE_NEVER
  PATTERN preludes EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE DESTINATION lib/heddle/share/heddle)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/commands)
foreach(command heddle heddlecc)
  file(CREATE_LINK ../lib/heddle/bin/${command} ${PROJECT_BINARY_DIR}/commands/${command} SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/commands/ DESTINATION bin)

configure_file(cmake/InstallWheel.cmake.in InstallWheel.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallWheel.cmake COMPONENT wheel EXCLUDE_FROM_ALL)

add_executable(heddle
  check.cpp debug.cpp devices.cpp diagnosis.cpp environment.cpp main.cpp options.cpp profile.cpp program.cpp
  report_file.cpp run.cpp)
heddle_expose_headers(heddle PRIVATE)
heddle_toolkit_program(heddle)
target_link_libraries(heddle PRIVATE heddle_findings heddle_profile_report heddle_support heddle_cuda)
add_dependencies(heddle heddle_check heddle_preludes heddle_profile)
configure_file(heddle_gdb.py ${HEDDLE_TOOLKIT}/share/heddle/heddle_gdb.py COPYONLY)

add_executable(heddle_device_query device_query.cpp)
heddle_toolkit_program(heddle_device_query)
set_target_properties(heddle_device_query PROPERTIES OUTPUT_NAME __nvcc_device_query)
target_link_libraries(heddle_device_query PRIVATE heddle_cuda)

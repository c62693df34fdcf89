heddle_test(support_test SOURCES cache_test.cpp container_test.cpp diagnostic_test.cpp make_rule_test.cpp
  occupancy_test.cpp scratch_folder_test.cpp
  LINK heddle_support)
set_source_files_properties(occupancy_test.cpp PROPERTIES
  COMPILE_DEFINITIONS HEDDLE_RECORDED_OCCUPANCY="${CMAKE_CURRENT_SOURCE_DIR}/occupancy.txt")

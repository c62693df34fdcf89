add_library(heddle_profile SHARED
  access_cost.cpp driver_calls.cpp footprint.cpp instruction_mix.cpp kernel_counts.cpp managed_memory.cpp
  merged_accesses.cpp observer.cpp progress.cpp recorder.cpp registers.cpp site_tally.cpp stream_timer.cpp)
set_target_properties(heddle_profile PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
heddle_expose_headers(heddle_profile PRIVATE)
target_compile_definitions(heddle_profile PRIVATE HEDDLE_CU_VERSIONED_NAMES_ONLY)
target_link_libraries(heddle_profile PRIVATE heddle_profile_trace heddle_cpu_abi heddle_ptx heddle_headers)
heddle_toolkit_library(heddle_profile)

if(HEDDLE_WITH_NVTX)
  target_sources(heddle_profile PRIVATE nvtx.cpp)
  set_source_files_properties(nvtx.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -isystem${HEDDLE_TOOLKIT}/include)
  add_dependencies(heddle_profile heddle_nvtx)
endif()

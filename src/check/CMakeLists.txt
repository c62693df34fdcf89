add_subdirectory(findings)

add_library(heddle_check SHARED
  async_copies.cpp bad_addresses.cpp call_site.cpp checker.cpp convergence.cpp definedness.cpp
  failed_calls.cpp host_guard.cpp kernel_checker.cpp race_reports.cpp races.cpp regions.cpp reports.cpp
  sites.cpp task_order.cpp thread_order.cpp transfers.cpp undefined_reads.cpp)
set_target_properties(heddle_check PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
heddle_expose_headers(heddle_check PRIVATE)
target_link_libraries(heddle_check PRIVATE heddle_findings heddle_cpu_abi heddle_ptx heddle_llvm)
heddle_toolkit_library(heddle_check)

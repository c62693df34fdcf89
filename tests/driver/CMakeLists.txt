# These go through libcuda, so HEDDLE_DEVICE=gpu holds NVIDIA's driver to the same expectations.
heddle_test(driver_test
  SOURCES context_test.cpp copy_test.cpp function_test.cpp graph_test.cpp memory_test.cpp module_test.cpp
          process_test.cpp stream_test.cpp texture_test.cpp
  LINK heddle_cuda heddle_support)
set_target_properties(driver_test PROPERTIES UNITY_BUILD ON)
add_dependencies(driver_test heddle_cpu)
set_property(TEST driver_test APPEND PROPERTY ENVIRONMENT HEDDLE_CPU_DEVICES=2)

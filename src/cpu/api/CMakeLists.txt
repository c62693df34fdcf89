add_library(heddle_cpu SHARED
  array.cpp capture.cpp context.cpp copy.cpp device.cpp entry.cpp event.cpp function.cpp graph.cpp graph_exec.cpp
  graph_node.cpp ipc.cpp launch.cpp managed.cpp memory.cpp memory_pool.cpp module.cpp stream.cpp tensor_map.cpp
  texture.cpp virtual_memory.cpp)
set_target_properties(heddle_cpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
heddle_expose_headers(heddle_cpu PRIVATE)
target_link_libraries(heddle_cpu PRIVATE heddle_cpu_device)
heddle_toolkit_library(heddle_cpu)
# See beforeLlvmStarts() in entry.cpp.
target_link_options(heddle_cpu PRIVATE LINKER:-z,initfirst)

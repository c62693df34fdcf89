heddle_layer(heddle_cpu_device AS_ONE_FILE
  SOURCES
    allocation.cpp arena.cpp array.cpp capture.cpp charge.cpp child_grids.cpp context.cpp device.cpp
    device_attributes.cpp event.cpp function.cpp graph.cpp graph_memory.cpp kernel_heap.cpp kernel_output.cpp
    kernel_task.cpp library.cpp machine.cpp module.cpp object.cpp operation.cpp plan.cpp pool.cpp
    range_allocator.cpp shared_file.cpp stream.cpp texture.cpp thread_state.cpp transfer.cpp workers.cpp
  PUBLIC heddle_cpu_exec heddle_cpu_jit heddle_driver_boundary)

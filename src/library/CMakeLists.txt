heddle_layer(heddle_library AS_ONE_FILE
  SOURCES back_end.cpp entry.cpp host_work.cpp kernel_choice.cpp launch.cpp registry.cpp scratch.cpp
  PUBLIC heddle_support heddle_cudart heddle_cuda)

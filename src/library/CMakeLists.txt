heddle_layer(heddle_library AS_ONE_FILE
  SOURCES back_end.cpp device.cpp entry.cpp host_work.cpp kernel_choice.cpp launch.cpp registry.cpp scratch.cpp
  PUBLIC heddle_support heddle_cudart heddle_cuda)

# A kernel that starts early on sm_90 must wait for its predecessor there, which takes an sm_90 image.
set(HEDDLE_EARLY_TARGETS -gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_90,code=compute_90 PARENT_SCOPE)

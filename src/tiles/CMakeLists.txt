heddle_layer(heddle_tiles AS_ONE_FILE SOURCES hopper.cpp multiply.cpp plan.cpp queue.cpp PUBLIC heddle_library)

heddle_kernels(heddle_tiles SOURCES fma.cu fma_windows.cu mma_half.cu mma_half_windows.cu repack.cu splits.cu
  FLAGS ${HEDDLE_EARLY_TARGETS})
string(REPLACE 75 80 targets "${HEDDLE_EARLY_TARGETS}")
heddle_kernels(heddle_tiles SOURCES mma.cu mma_windows.cu FLAGS ${targets})
heddle_kernels(heddle_tiles SOURCES hopper_64.cu hopper_128.cu hopper_192.cu hopper_256.cu FLAGS -arch=sm_90a)

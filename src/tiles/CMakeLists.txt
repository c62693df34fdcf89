heddle_layer(heddle_tiles AS_ONE_FILE SOURCES hopper.cpp multiply.cpp plan.cpp queue.cpp PUBLIC heddle_library)

# A kernel that may start early on sm_90 must wait for its predecessor there, so each has an sm_90 image.
set(hopper -gencode=arch=compute_90,code=compute_90)
heddle_kernels(heddle_tiles SOURCES fma.cu mma_half.cu repack.cu splits.cu
  FLAGS -gencode=arch=compute_75,code=compute_75 ${hopper})
heddle_kernels(heddle_tiles SOURCES mma.cu FLAGS -gencode=arch=compute_80,code=compute_80 ${hopper})
heddle_kernels(heddle_tiles SOURCES hopper_64.cu hopper_128.cu hopper_192.cu hopper_256.cu FLAGS -arch=sm_90a)

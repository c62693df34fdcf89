file(GLOB HEDDLE_DRIVER_HEADERS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/heddle/driver/*.h)
add_subdirectory(boundary)

add_library(heddle_cuda SHARED
  choice.cpp error_text.cpp forward.cpp nvidia_driver.cpp nvidia_modules.cpp nvidia_stand_ins.cpp)
heddle_expose_headers(heddle_cuda PRIVATE)
target_link_libraries(heddle_cuda PRIVATE heddle_driver_boundary PUBLIC heddle_headers)
heddle_toolkit_library(heddle_cuda LINK_NAME cuda)

# For programs that were linked against NVIDIA's driver, through LD_LIBRARY_PATH.
heddle_compat_library(heddle_cuda libcuda.so.1)
file(CREATE_LINK ../libheddle_cuda.so.1 ${HEDDLE_TOOLKIT}/lib64/compat/libcuda.so SYMBOLIC)

heddle_coverage_page(driver-coverage STATUS CUresult HEADERS ${HEDDLE_DRIVER_HEADERS}
  SOURCES ${PROJECT_SOURCE_DIR}/src/cpu/api
  SUPPORTED cuDriverGetVersion cuGetErrorName cuGetErrorString cuGetProcAddress_v1 cuGetProcAddress_v2
    heddleLoadModule)

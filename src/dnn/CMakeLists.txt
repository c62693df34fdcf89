file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/heddle/dnn/*.h)

# These are small beside the headers that each would parse again.
set(together
  api/arithmetic.cpp api/batch_norm.cpp api/boundary.cpp api/convolution.cpp api/convolution_algorithms.cpp
  api/handle.cpp api/layers.cpp api/pooling.cpp api/rnn.cpp api/rnn_v7.cpp api/tensor.cpp
  cpu/convolution.cpp gpu/plans.cpp rnn.cpp session.cpp tensor.cpp)
add_library(heddle_cudnn SHARED ${together} api/unsupported.cpp gpu/convolution.cpp
  gpu/tuned_convolution.cpp)
set_source_files_properties(${together} PROPERTIES UNITY_GROUP together)
set_target_properties(heddle_cudnn PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
heddle_kernels(heddle_cudnn SOURCES
  gpu/activation.cu gpu/arithmetic.cu gpu/batch_norm.cu gpu/dropout.cu gpu/lrn.cu gpu/pooling_backward.cu
  gpu/portable_convolution.cu gpu/reduction.cu gpu/rnn_cells.cu gpu/softmax.cu)
# From sm_80 on, one instruction takes the maxima of two halves, with or without NaN.
heddle_kernels(heddle_cudnn SOURCES gpu/pooling.cu
  FLAGS -gencode arch=compute_75,code=compute_75 -gencode arch=compute_80,code=compute_80)
heddle_expose_headers(heddle_cudnn PRIVATE)
heddle_api_lists(heddle_cudnn dnn STATUS cudnnStatus_t HEADERS ${headers})
target_link_libraries(heddle_cudnn PRIVATE heddle_tiles heddle_cublas)
heddle_toolkit_library(heddle_cudnn LINK_NAME cudnn)
heddle_coverage_page(cudnn-coverage STATUS cudnnStatus_t HEADERS ${headers} SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/api)

add_library(heddle_cudnn_cpu SHARED cpu/back_end.cpp)
heddle_expose_headers(heddle_cudnn_cpu PRIVATE)
target_include_directories(heddle_cudnn_cpu SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
target_link_libraries(heddle_cudnn_cpu PRIVATE heddle_headers ${ONEDNN_LIBRARY})
heddle_toolkit_library(heddle_cudnn_cpu)
add_dependencies(heddle_cudnn heddle_cudnn_cpu)

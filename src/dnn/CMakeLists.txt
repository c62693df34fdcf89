# The kernels and the plans that choose them, apart from the entry points so that tests can link them.
heddle_layer(heddle_dnn_kernels AS_ONE_FILE
  SOURCES gpu/convolution.cpp gpu/direct_plan.cpp gpu/plans.cpp gpu/reshaped_convolution.cpp
    gpu/tuned_convolution.cpp tensor.cpp
  PUBLIC heddle_tiles)
heddle_kernels(heddle_dnn_kernels SOURCES
  gpu/activation.cu gpu/arithmetic.cu gpu/batch_norm.cu gpu/direct_convolution.cu gpu/direct_filter_gradient.cu
  gpu/dropout.cu gpu/lrn.cu gpu/pooling_backward.cu gpu/portable_convolution.cu gpu/reduction.cu gpu/rnn_cells.cu
  gpu/softmax.cu gpu/unfold.cu)
# From sm_80 on, one instruction takes the maxima of two halves, with or without NaN.
heddle_kernels(heddle_dnn_kernels SOURCES gpu/pooling.cu
  FLAGS -gencode arch=compute_75,code=compute_75 -gencode arch=compute_80,code=compute_80)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/heddle/dnn/*.h)
add_library(heddle_cudnn SHARED
  api/arithmetic.cpp api/batch_norm.cpp api/boundary.cpp api/convolution.cpp api/convolution_algorithms.cpp
  api/handle.cpp api/layers.cpp api/pooling.cpp api/rnn.cpp api/rnn_v7.cpp api/tensor.cpp api/unsupported.cpp
  cpu/convolution.cpp rnn.cpp session.cpp)
# The sources are small beside the headers that each would parse again. One defines every function weakly.
set_target_properties(heddle_cudnn PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(api/unsupported.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
heddle_api_lists(heddle_cudnn dnn STATUS cudnnStatus_t HEADERS ${headers})
target_link_libraries(heddle_cudnn PRIVATE heddle_dnn_kernels heddle_cublas)
heddle_toolkit_library(heddle_cudnn LINK_NAME cudnn)
heddle_coverage_page(cudnn-coverage STATUS cudnnStatus_t HEADERS ${headers} SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/api)

add_library(heddle_cudnn_cpu SHARED cpu/back_end.cpp)
heddle_expose_headers(heddle_cudnn_cpu PRIVATE)
target_include_directories(heddle_cudnn_cpu SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
target_link_libraries(heddle_cudnn_cpu PRIVATE heddle_headers heddle_support ${ONEDNN_LIBRARY})
heddle_toolkit_library(heddle_cudnn_cpu)
add_dependencies(heddle_cudnn heddle_cudnn_cpu)

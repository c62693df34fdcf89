#pragma once

#include <cudnn.h>

#include <type_traits>

#include "arrays.h"

namespace bench {

// The two forms in which networks are trained.
template <class T>
constexpr cudnnDataType_t kType = std::is_same_v<T, float> ? CUDNN_DATA_FLOAT : CUDNN_DATA_HALF;
template <class T>
constexpr cudnnTensorFormat_t kFormat = std::is_same_v<T, float> ? CUDNN_TENSOR_NCHW : CUDNN_TENSOR_NHWC;
template <class T>
constexpr const char* kLabel = std::is_same_v<T, float> ? "float NCHW" : "fp16 NHWC";

constexpr float kOne = 1, kZero = 0;

template <class T>
struct Tensor : Array<T> {
  Tensor(int images, int channels, int size, int seed)
      : Array<T>(size_t{1} * images * channels * size * size, seed) {
    CHECK(cudnnCreateTensorDescriptor(&shape));
    CHECK(cudnnSetTensor4dDescriptor(shape, kFormat<T>, kType<T>, images, channels, size, size));
  }
  ~Tensor() { cudnnDestroyTensorDescriptor(shape); }

  cudnnTensorDescriptor_t shape = nullptr;
};

}  // namespace bench

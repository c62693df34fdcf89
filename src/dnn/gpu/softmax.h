// Softmax along the axis of dense tensors that share a layout.
#pragma once

#include "dnn/tensor.h"

namespace heddle::dnn {

struct SoftmaxProblem {
  cudnnDataType_t type;
  AxisView view;
  bool logarithmic;
  const void* input;  // x, or y in the backward pass
  const void* dy;     // null in the forward pass
  void* output;
  Blend blend;
};

void softmax(const SoftmaxProblem& problem, cudaStream_t stream);

}  // namespace heddle::dnn

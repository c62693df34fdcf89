#pragma once

#include "dnn/tensor.h"

namespace heddle::dnn {

struct Reduction {
  cudnnReduceTensorOp_t op = CUDNN_REDUCE_TENSOR_ADD;
  bool propagatesNan = false;
  // If given, gets the place of each first extreme among the reduced axes, both in row-major order.
  unsigned* indices = nullptr;
};

// Over the axes where `c` has size 1, for any strides. Both are doubles, or neither is.
void reduce(Reduction reduction, const Tensor& a, const Tensor& c, Blend blend, cudaStream_t stream);

}  // namespace heddle::dnn

// Local response normalisation across the axis of dense tensors that share a layout:
// y = x * (k + alpha / n * the sum of the squares of n neighbours) ^ -beta.
#pragma once

#include "dnn/tensor.h"

namespace heddle::dnn {

struct Lrn {
  int n = 5;
  double alpha = 1e-4, beta = 0.75, k = 2;
};

struct LrnProblem {
  Lrn lrn;
  cudnnDataType_t type;
  AxisView view;
  const void *x, *y, *dy;  // the last two are null in the forward pass
  void* output;
  Blend blend;
};

void normalizeLocally(const LrnProblem& problem, cudaStream_t stream);

}  // namespace heddle::dnn

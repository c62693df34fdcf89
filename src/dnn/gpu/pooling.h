// Pooling, for any strides.
#pragma once

#include "dnn/tensor.h"

namespace heddle::dnn {

enum class Pooling { Max, AverageWithPadding, AverageWithoutPadding };

struct PoolingProblem {
  Pooling mode;
  bool propagatesNan;
  cudnnDataType_t type;
  // Going forward, dx is x again. Going backward, y holds dy, and an average's x is dx again.
  Volume x, y, dx;
  int window[3], padding[3], stride[3];  // along D, H and W
  Blend blend;

  int taps() const { return window[0] * window[1] * window[2]; }
};

// The channels that a thread takes where they are not one access. More of them share the cost of indexing.
constexpr int kForwardChannels = 4, kBackwardChannels = 8;

void pool(const PoolingProblem& problem, cudaStream_t stream);

// A maximum's gradient goes to the first of the window's greatest elements.
void poolBackward(const PoolingProblem& problem, cudaStream_t stream);

}  // namespace heddle::dnn

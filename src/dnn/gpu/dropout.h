// Dropout of dense tensors that share a layout. The mask has a bit for each element, in the order of memory.
#pragma once

#include "dnn/tensor.h"
#include "support/rounding.h"

namespace heddle::dnn {

// In device memory, so that each launch of a captured graph draws a new mask.
struct DropoutState {
  uint64_t seed, masksDrawn;
};

struct Dropout {
  float probability = 0;
  DropoutState* state = nullptr;  // needed unless the probability is 0
};

inline size_t maskBytes(size_t elements) { return ceilDivide(elements, 32) * 4; }

void seedDropout(DropoutState* state, uint64_t seed, cudaStream_t stream);
void dropOut(Dropout dropout, const Tensor& x, void* y, void* mask, cudaStream_t stream);
void dropOutBackward(Dropout dropout, const Tensor& dy, void* dx, const void* mask, cudaStream_t stream);

}  // namespace heddle::dnn

// A grid with a row of blocks for each member of a batch. One dimension holds too few rows, so they fill two,
// and the last few may have no member.
#pragma once

#include "library/launch.h"

namespace heddle::blas::gpu {

inline dim3 gridFor(unsigned blocksEach, int64_t batchCount) {
  unsigned layers = library::blocksFor(batchCount, 65535);
  return {blocksEach, library::blocksFor(batchCount, layers), layers};
}

__device__ __forceinline__ int64_t memberOfBlock() { return int64_t{blockIdx.z} * gridDim.y + blockIdx.y; }

}  // namespace heddle::blas::gpu

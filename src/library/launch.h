// Launches a library's kernel. Unlike <<< >>>, it throws a Failure. Light enough for .cu files.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <type_traits>

#include "support/rounding.h"

namespace heddle::library {

struct Launch {
  dim3 grid, block;
  cudaStream_t stream;
  size_t sharedBytes = 0;
  // On sm_90 and later, while the kernel before it still runs. It must call followPreviousKernel() before it
  // touches memory, and its file must be built with HEDDLE_EARLY_TARGETS.
  bool startsEarly = false;
  unsigned clusterBlocks = 1;
};

#ifdef __CUDACC__
// Waits for the stream's previous kernel, then lets the next one start up.
__device__ inline void followPreviousKernel() {
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
}
#endif

void launchKernel(const void* kernel, const Launch& shape, void** arguments);

template <class... Parameters>
void launch(void (*kernel)(Parameters...), const Launch& shape,
            std::type_identity_t<Parameters>... arguments) {
  void* addresses[] = {&arguments...};
  launchKernel(reinterpret_cast<const void*>(kernel), shape, addresses);
}

// How many blocks of `each` cover `count`, but at least one and at most `most`.
constexpr unsigned blocksFor(int64_t count, int64_t each, int64_t most = INT32_MAX) {
  int64_t blocks = ceilDivide(count, each);
  return blocks < 1 ? 1 : blocks < most ? blocks : most;
}

}  // namespace heddle::library

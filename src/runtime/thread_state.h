#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace heddle::runtime {

// Has no destructor, so the runtime can still be called from those of static and thread-local objects.
struct ThreadState {
  cudaError_t lastError = cudaSuccess;
  int device = 0;                  // whose primary context is bound when none is current
  unsigned long long context = 0;  // the id of the current context, during an entry
  uint64_t epochSeen = 0;
  bool ownDefaultStream = false;  // during a call of a _ptsz twin
};

extern constinit thread_local ThreadState thisThread;

}  // namespace heddle::runtime

// Facts about the calling thread's device. Each throws a Failure if there is none. Light enough for .cu
// files.
#pragma once

#include <cuda_runtime_api.h>

namespace heddle::library {

int deviceAttribute(cudaDeviceAttr attribute);

inline int multiprocessorCount() { return deviceAttribute(cudaDevAttrMultiProcessorCount); }

// Never the same for two contexts, nor after cudaDeviceReset. It gives the thread a context if it has none.
unsigned long long contextId();

}  // namespace heddle::library

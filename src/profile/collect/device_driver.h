// The chosen device's own Driver API functions, which the profiler calls without being traced.
#pragma once

#include <cuda.h>

namespace heddle::profile {

// Set before the first traced call.
inline void* (*deviceFunction)(const char* symbol) = nullptr;

#define HEDDLE_DEVICE(symbol)                                                                 \
  ([] {                                                                                       \
    static const auto found = reinterpret_cast<decltype(&::symbol)>(deviceFunction(#symbol)); \
    return found;                                                                             \
  }())

}  // namespace heddle::profile

#include "library/device.h"

#include <cuda.h>

#include "library/failure.h"

namespace heddle::library {

int deviceAttribute(cudaDeviceAttr attribute) {
  int device = 0, value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

unsigned long long contextId() {
  unsigned long long id = 0;
  if (cuCtxGetId(nullptr, &id) == CUDA_SUCCESS) return id;
  check(cudaFree(nullptr));
  check(cuCtxGetId(nullptr, &id));
  return id;
}

}  // namespace heddle::library

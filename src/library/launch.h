// Launches a library's kernel. Unlike <<< >>>, it throws a Failure. Light enough for .cu files.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace heddle::library {

struct Launch {
  dim3 grid, block;
  cudaStream_t stream;
  size_t sharedBytes = 0;
};

void launchKernel(const void* kernel, const Launch& shape, void** arguments);

template <class T>
struct Exactly {
  using Type = T;
};

template <class... Parameters>
void launch(void (*kernel)(Parameters...), const Launch& shape,
            typename Exactly<Parameters>::Type... arguments) {
  void* addresses[] = {&arguments...};
  launchKernel(reinterpret_cast<const void*>(kernel), shape, addresses);
}

// How many blocks of `each` cover `count`, but at least one and at most `most`.
constexpr unsigned blocksFor(int64_t count, int64_t each, int64_t most = INT32_MAX) {
  int64_t blocks = (count + each - 1) / each;
  return blocks < 1 ? 1 : blocks < most ? blocks : most;
}

}  // namespace heddle::library

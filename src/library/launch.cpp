#include "library/launch.h"

#include "library/failure.h"

namespace heddle::library {

void launchKernel(const void* kernel, const Launch& shape, void** arguments) {
  check(cudaLaunchKernel(kernel, shape.grid, shape.block, arguments, shape.sharedBytes, shape.stream));
}

}  // namespace heddle::library

#include "library/launch.h"

#include <map>
#include <mutex>

#include "library/device.h"
#include "library/failure.h"

namespace heddle::library {
namespace {

// A kernel must ask for more than 48 KiB, once in each context.
void allowSharedMemory(const void* kernel, size_t bytes) {
  if (bytes <= 48 << 10) return;
  static std::mutex mutex;
  static auto& allowed = *new std::map<std::pair<unsigned long long, const void*>, size_t>;
  unsigned long long context = contextId();
  std::lock_guard lock(mutex);
  size_t& most = allowed[{context, kernel}];
  if (bytes <= most) return;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)));
  most = bytes;
}

}  // namespace

void launchKernel(const void* kernel, const Launch& shape, void** arguments) {
  allowSharedMemory(kernel, shape.sharedBytes);
  cudaLaunchAttribute attributes[2]{};
  cudaLaunchConfig_t config{shape.grid, shape.block, shape.sharedBytes, shape.stream, attributes, 0};
  if (shape.startsEarly && deviceAttribute(cudaDevAttrComputeCapabilityMajor) >= 9) {
    cudaLaunchAttribute& early = attributes[config.numAttrs++];
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
  }
  if (shape.clusterBlocks > 1) {
    cudaLaunchAttribute& cluster = attributes[config.numAttrs++];
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {shape.clusterBlocks, 1, 1};
  }
  check(cudaLaunchKernelExC(&config, kernel, arguments));
}

}  // namespace heddle::library

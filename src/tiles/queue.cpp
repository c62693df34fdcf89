#include "tiles/queue.h"

#include <memory>
#include <utility>

#include "library/failure.h"
#include "library/kernel_choice.h"
#include "tiles/product.h"

namespace heddle::tiles {

using library::check;

Gpu currentGpu() {
  int device = 0, major = 0, minor = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
  return {10 * major + minor, library::multiprocessorCount()};
}

Queue::Queue(cudaStream_t stream, void* workspace, size_t workspaceBytes, Gpu gpu)
    : gpu_(gpu), stream_(stream), workspace_(workspace), workspaceBytes_(workspaceBytes) {}

void* Queue::take(size_t bytes) {
  constexpr size_t kAlignment = 256;
  taken_ += bytes + kAlignment;
  if (rehearsal_) return nullptr;
  if (!workspace_ || !std::align(kAlignment, bytes, workspace_, workspaceBytes_)) {
    return scratch_.emplace_back(bytes, stream_).data();
  }
  workspaceBytes_ -= bytes;
  return std::exchange(workspace_, static_cast<char*>(workspace_) + bytes);
}

void Queue::clear(void* memory, size_t bytes) const {
  if (!rehearsal_) check(cudaMemsetAsync(memory, 0, bytes, stream_));
}

void Queue::launch(const void* kernel, const Shape& shape, const void* argument) const {
  if (rehearsal_) return;
  if (shape.sharedBytes > 48 << 10) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shape.sharedBytes)));
  }
  cudaLaunchAttribute attributes[2]{};
  attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[0].val.programmaticStreamSerializationAllowed = 1;
  attributes[1].id = cudaLaunchAttributeClusterDimension;
  attributes[1].val.clusterDim = {static_cast<unsigned>(shape.clusterBlocks), 1, 1};
  unsigned attributeCount = gpu_.capability < 90 ? 0 : shape.clusterBlocks > 1 ? 2 : 1;
  cudaLaunchConfig_t config{shape.grid, shape.block, shape.sharedBytes, stream_, attributes, attributeCount};
  void* arguments[] = {const_cast<void*>(argument)};
  check(cudaLaunchKernelExC(&config, kernel, arguments));
}

}  // namespace heddle::tiles

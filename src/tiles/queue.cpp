#include "tiles/queue.h"

#include <memory>
#include <utility>

#include "library/device.h"
#include "library/failure.h"

namespace heddle::tiles {

using library::check;

Gpu currentGpu() {
  using library::deviceAttribute;
  return {10 * deviceAttribute(cudaDevAttrComputeCapabilityMajor) +
              deviceAttribute(cudaDevAttrComputeCapabilityMinor),
          library::multiprocessorCount()};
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

void Queue::launch(const void* kernel, library::Launch shape, const void* argument) const {
  shape.stream = stream_;
  shape.startsEarly = true;
  void* arguments[] = {const_cast<void*>(argument)};
  if (!rehearsal_) library::launchKernel(kernel, shape, arguments);
}

}  // namespace heddle::tiles

// Where the kernels of one library call go, and where they find room for what they hand to each other.
#pragma once

#include <cuda_runtime_api.h>

#include <list>

#include "library/launch.h"
#include "library/scratch.h"

namespace heddle::tiles {

// What the choice of a kernel needs to know.
struct Gpu {
  int capability;  // as in sm_90
  int multiprocessors;
};

Gpu currentGpu();

class Queue {
 public:
  // Takes memory from the caller's workspace while that lasts.
  explicit Queue(cudaStream_t stream, void* workspace = nullptr, size_t workspaceBytes = 0,
                 Gpu gpu = currentGpu());

  // One that launches nothing, for learning how large a workspace would last.
  static Queue rehearsal(Gpu gpu) { return Queue(gpu); }

  bool isRehearsal() const { return rehearsal_; }
  const Gpu& gpu() const { return gpu_; }
  cudaStream_t stream() const { return stream_; }
  size_t bytesTaken() const { return taken_; }

  // Throws a Failure if the device has no room.
  void* take(size_t bytes);
  void clear(void* memory, size_t bytes) const;

  // On this queue's stream. The kernel has one parameter, and starts early.
  void launch(const void* kernel, library::Launch shape, const void* argument) const;

 private:
  explicit Queue(Gpu gpu) : gpu_(gpu), rehearsal_(true) {}

  Gpu gpu_;
  bool rehearsal_ = false;
  cudaStream_t stream_ = nullptr;
  void* workspace_ = nullptr;
  size_t workspaceBytes_ = 0, taken_ = 0;
  std::list<library::Scratch> scratch_;
};

}  // namespace heddle::tiles

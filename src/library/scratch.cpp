#include "library/scratch.h"

#include <cuda.h>

#include <map>
#include <mutex>

#include "library/failure.h"

namespace heddle::library {
namespace {

// The default pool is the program's, and gives its memory back at each synchronisation.
cudaMemPool_t createPool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  check(cudaGetDevice(&properties.location.id));
  uint64_t keptBytes = 256 << 20;

  // This may be the middle of a capture, which would otherwise forbid these calls.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  check(cudaThreadExchangeStreamCaptureMode(&mode));
  cudaMemPool_t pool = nullptr;
  cudaError_t error = cudaMemPoolCreate(&pool, &properties);
  if (error == cudaSuccess)
    error = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keptBytes);
  cudaThreadExchangeStreamCaptureMode(&mode);
  check(error);
  return pool;
}

cudaMemPool_t poolOfContext() {
  static std::mutex mutex;
  static auto& pools = *new std::map<unsigned long long, cudaMemPool_t>;
  unsigned long long context = 0;
  if (cuCtxGetId(nullptr, &context) != CUDA_SUCCESS) {
    check(cudaFree(nullptr));  // gives this thread a context
    check(static_cast<cudaError_t>(cuCtxGetId(nullptr, &context)));
  }
  std::lock_guard lock(mutex);
  cudaMemPool_t& pool = pools[context];
  if (!pool) pool = createPool();
  return pool;
}

}  // namespace

Scratch::Scratch(size_t bytes, cudaStream_t stream) : stream_(stream) {
  if (bytes) check(cudaMallocFromPoolAsync(&data_, bytes, poolOfContext(), stream));
}

Scratch::~Scratch() {
  if (data_) cudaFreeAsync(data_, stream_);
}

}  // namespace heddle::library

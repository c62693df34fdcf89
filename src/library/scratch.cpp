#include "library/scratch.h"

#include <map>
#include <mutex>

#include "library/device.h"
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
  unsigned long long context = contextId();
  std::lock_guard lock(mutex);
  cudaMemPool_t& pool = pools[context];
  if (!pool) pool = createPool();
  return pool;
}

}  // namespace

// Through the driver, since a caller may do without, and the program's last error must then stay as it was.
Scratch::Scratch(size_t bytes, cudaStream_t stream) : bytes_(bytes), stream_(stream) {
  if (bytes)
    check(cuMemAllocFromPoolAsync(reinterpret_cast<CUdeviceptr*>(&data_), bytes, poolOfContext(), stream));
}

Scratch::~Scratch() {
  if (data_) cudaFreeAsync(data_, stream_);
}

void Scratch::fill(unsigned char byte) const { check(cudaMemsetAsync(data_, byte, bytes_, stream_)); }

}  // namespace heddle::library

#include "library/host_work.h"

#include <algorithm>
#include <memory>

#include "library/failure.h"
#include "support/log.h"
#include "support/settings.h"

namespace heddle::library {
namespace {

struct QueuedWork {
  const char* name;
  std::unique_ptr<void, void (*)(void*)> work;
  void (*run)(const void*, size_t);
};

CUresult runPart(void* arguments, size_t part) {
  const auto& queued = *static_cast<const QueuedWork*>(arguments);
  try {
    queued.run(queued.work.get(), part);
    return CUDA_SUCCESS;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    log(Log::Problems, format("{}: {}", queued.name, error.what()));
    return CUDA_ERROR_LAUNCH_FAILED;
  }
}

}  // namespace

bool rangesAreChecked() {
  static const bool checked = setting("HEDDLE_OBSERVER").value_or("").ends_with("/libheddle_check.so.1");
  return checked;
}

bool isWorthListing(double runs) { return runs <= (rangesAreChecked() ? 1 << 24 : 1 << 14); }

Ranges& Ranges::add(const void* start, Extent extent, bool written) {
  if (!start || extent.bytes == 0 || extent.count == 0) return *this;
  auto first = reinterpret_cast<CUdeviceptr>(start);
  size_t pitch = std::abs(extent.pitch), span = (extent.count - 1) * pitch;
  if (extent.pitch < 0) first -= span;
  if (pitch <= extent.bytes || !isWorthListing(extent.count + list_.size()))
    list_.push_back({first, span + extent.bytes, written});
  else
    for (size_t run = 0; run < extent.count; ++run)
      list_.push_back({first + run * pitch, extent.bytes, written});
  return *this;
}

void launchHostWork(const char* name, cudaStream_t stream, const Ranges& ranges, size_t parts, void* work,
                    void (*run)(const void*, size_t), void (*destroy)(void*)) {
  auto queued = std::make_unique<QueuedWork>(QueuedWork{name, {work, destroy}, run});
  // Through the runtime, which gives this thread a context if it has none.
  cudaStreamCaptureStatus ignored;
  check(cudaStreamIsCapturing(stream, &ignored));
  HeddleHostWork description{name,
                             runPart,
                             parts,
                             queued.release(),
                             [](void* arguments) { delete static_cast<QueuedWork*>(arguments); },
                             ranges.list().data(),
                             ranges.list().size()};
  check(heddleLaunchHostWork(&description, stream));
}

}  // namespace heddle::library

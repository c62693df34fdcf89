// Host code that takes a kernel's place on the CPU device, in stream order and under graph capture:
//
//   launchHostWork("cublasSaxpy", stream, Ranges().reads(x, bytes).updates(y, bytes), parts,
//                  [=](size_t part) { ... });
#pragma once

#include <cuda_runtime_api.h>
#include <heddle/driver/extensions.h>

#include <utility>
#include <vector>

namespace heddle::library {

// `count` runs of `bytes`, each `pitch` bytes after the one before.
struct Extent {
  Extent(size_t runBytes, size_t runs = 1, ptrdiff_t runPitch = 0)
      : bytes(runBytes), count(runs), pitch(runPitch) {}

  size_t bytes, count;
  ptrdiff_t pitch;
};

// Whether `heddle check` is relying on the ranges. Work that cannot name all of its own should then be a
// kernel.
bool rangesAreChecked();

// Too many runs are named as one range, gaps and all: listing them would cost as much as the work.
bool isWorthListing(double runs);

// The memory that work touches, for tools that watch the device. Null and empty ranges are left out.
class Ranges {
 public:
  Ranges& reads(const void* start, Extent extent) { return add(start, extent, false); }
  Ranges& writes(const void* start, Extent extent) { return add(start, extent, true); }
  Ranges& updates(const void* start, Extent extent) { return reads(start, extent).writes(start, extent); }

  const std::vector<HeddleMemoryRange>& list() const { return list_; }

 private:
  Ranges& add(const void* start, Extent extent, bool written);

  std::vector<HeddleMemoryRange> list_;
};

// Takes over `work`, which `destroy` frees.
void launchHostWork(const char* name, cudaStream_t stream, const Ranges& ranges, size_t parts, void* work,
                    void (*run)(const void* work, size_t part), void (*destroy)(void* work));

// Calls `work(part)` for each part, on the device's threads and several at once, and again at each launch of
// a graph that captured it. It makes no CUDA call. If it throws, the reason is printed and the context fails.
// `name` must last as long as the process.
template <class Work>
void launchHostWork(const char* name, cudaStream_t stream, const Ranges& ranges, size_t parts, Work work) {
  launchHostWork(
      name, stream, ranges, parts, new Work(std::move(work)),
      [](const void* erased, size_t part) { (*static_cast<const Work*>(erased))(part); },
      [](void* erased) { delete static_cast<Work*>(erased); });
}

}  // namespace heddle::library

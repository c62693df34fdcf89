// What a profiled process tells `heddle profile`, through a temporary file. It is all facts: the estimates
// for a card are made afterwards. Times are nanoseconds of the steady clock.
#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "profile/trace/counters.h"

namespace heddle::profile {

// Names the folder where each process leaves its file. Setting it turns profiling on.
inline constexpr const char* kFolderVariable = "HEDDLE_PROFILE_FOLDER";

inline uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Says that the times in this file were measured, and on what.
struct GpuRecord {
  std::string name;

  auto fields() { return std::tie(name); }
};

// Precedes every mention of its number, which counts from zero.
struct KernelRecord {
  std::string name;  // mangled
  uint32_t registers = 0, sharedBytes = 0, localBytes = 0, barriers = 0;

  auto fields() { return std::tie(name, registers, sharedBytes, localBytes, barriers); }
};

// One warp's access.
struct Sample {
  AccessKind kind{};
  uint32_t width = 0, mask = 0;
  uint32_t cost = 0, ideal = 0;
  std::array<uint64_t, 32> offsets{};  // from the start of the lowest 128-byte line

  static bool isWorse(uint32_t cost, uint32_t ideal, const Sample& than) {
    return std::pair(cost - ideal, cost) > std::pair(than.cost - than.ideal, than.cost);
  }
  auto fields() { return std::tie(kind, width, mask, cost, ideal, offsets); }
};

struct Line {
  Counters counters{};
  std::vector<Sample> samples;  // the worst of each kind

  void offer(const Sample& sample) {
    auto kept = std::ranges::find(samples, sample.kind, &Sample::kind);
    if (kept == samples.end())
      samples.push_back(sample);
    else if (Sample::isWorse(sample.cost, sample.ideal, *kept))
      *kept = sample;
  }
  auto fields() { return std::tie(counters, samples); }
};

// Adds to what is known of a line.
struct LineRecord {
  uint32_t kernel = 0;
  std::string file;  // empty if the kernel has no line table
  uint32_t number = 0;
  Line line;

  auto fields() { return std::tie(kernel, file, number, line); }
};

// A call of the Driver API or of NVTX. The work that it queued follows it.
struct CallRecord {
  enum class Kind : uint8_t {
    Queue,
    RecordEvent,
    WaitEvent,
    SynchronizeEvent,
    SynchronizeStream,
    SynchronizeDevice,
    Poll,   // found the work unfinished
    Setup,  // takes a time that says nothing of a GPU's
    PushRange,
    PopRange,
    StartRange,
    EndRange,
    Mark,
    NameThread,
  };
  enum class StreamKind : uint8_t { Legacy, Blocking, Independent };

  Kind kind{};
  uint64_t begin = 0, end = 0;
  uint32_t thread = 0, device = 0;
  uint64_t stream = 0;
  StreamKind streamKind{};
  bool blocks = false;  // the host waits for the work
  uint64_t object = 0;  // an event, a started range, a pushed range's domain, or the thread to name
  std::string text;

  auto fields() {
    return std::tie(kind, begin, end, thread, device, stream, streamKind, blocks, object, text);
  }
};

enum class Memory : uint8_t { Pageable, Pinned, Device };

struct WorkRecord {
  enum class Kind : uint8_t {
    Kernel,
    Copy,
    Fill,
    Migration,  // of managed memory, on demand
    Prefetch,
    Opaque,  // a library's host code on the CPU device, or a whole graph on a GPU
  };

  Kind kind{};
  uint64_t start = 0, duration = 0;  // if measured

  uint64_t bytes = 0;          // moved; or for a kernel, in the sectors that it read plus those that it wrote
  uint64_t atomicSectors = 0;  // that a kernel's atomics share
  Memory from = Memory::Device, to = Memory::Device;
  std::string name;  // if opaque

  uint32_t kernel = 0;
  std::array<uint32_t, 3> grid{}, block{};
  uint32_t dynamicSharedBytes = 0;
  int32_t carveout = -1;
  Counters counters{};

  uint64_t blocks() const { return uint64_t{grid[0]} * grid[1] * grid[2]; }
  uint32_t threads() const { return block[0] * block[1] * block[2]; }
  auto fields() {
    return std::tie(kind, start, duration, bytes, atomicSectors, from, to, name, kernel, grid, block,
                    dynamicSharedBytes, carveout, counters);
  }
};

using Record = std::variant<GpuRecord, KernelRecord, LineRecord, CallRecord, WorkRecord>;

}  // namespace heddle::profile

// One launch in flight. The device's threads call work() to run its blocks.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "cpu/abi/dim3.h"
#include "support/diagnostic.h"

namespace heddle::cpu {

class DeviceRuntime;
struct KernelCode;
struct TaskNote;

// What running kernels ask of the device. Called from several threads at once.
class Services {
 public:
  virtual ~Services() = default;

  virtual void print(std::string_view text) = 0;
  virtual void* allocate(size_t bytes) = 0;  // null when the device heap is exhausted
  virtual void release(void* pointer) = 0;
  virtual DeviceRuntime& deviceRuntime() = 0;

  // Every block on this thread is polling memory that nothing in the grid has changed. It may be waiting
  // for another stream, whose work must then not be left waiting for this thread.
  virtual void stalled() = 0;
};

struct Launch {
  const KernelCode* code = nullptr;
  Dim3 grid, block, cluster;
  uint32_t dynamicSharedBytes = 0;
  uint32_t stackBytes = 1024;  // for each thread, beyond what the kernel is known to need
  std::vector<std::byte> parameters;
  std::byte* data = nullptr;  // the program's data segment
  Services* services = nullptr;
  TaskNote* note = nullptr;  // the observer's

  bool isClustered() const { return cluster.count() > 1; }
};

struct Fault {
  enum class Kind {
    IllegalAddress,
    MisalignedAddress,
    IllegalInstruction,
    Trap,
    Assert,
    StackOverflow,
    Deadlock,
    OutOfMemory
  };

  Kind kind;
  Diagnostic diagnostic;
};

class Grid {
 public:
  // `workers` is how many threads are expected to call work().
  Grid(Launch launch, unsigned workers);

  // Runs blocks, in increasing order, until none is left to start. Any number of threads may call it, at
  // any time; the launch is complete when one call has returned and no other is running.
  void work();

  bool hasBlocksToStart() const { return next_.load(std::memory_order_relaxed) < clusters_ && !stopped(); }

  // The first fault, which also stops the remaining blocks.
  std::optional<Fault> fault() const;

  // For the code that runs the blocks.
  struct Run {
    uint64_t first, end;  // clusters
  };
  const Launch& launch() const { return launch_; }
  uint32_t number() const { return number_; }
  Run claim();
  void fail(Fault fault);
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

 private:
  static inline std::atomic<uint32_t> launches_{0};

  uint32_t number_ = launches_.fetch_add(1, std::memory_order_relaxed) + 1;
  Launch launch_;
  uint64_t clusters_;
  unsigned workers_;
  std::atomic<unsigned> joined_{0};
  std::atomic<uint64_t> next_{0};
  std::atomic<bool> stopped_{false};
  mutable std::mutex faultMutex_;
  std::optional<Fault> fault_;
};

}  // namespace heddle::cpu

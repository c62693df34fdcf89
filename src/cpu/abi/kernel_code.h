#pragma once

#include <functional>
#include <string>

#include "cpu/abi/probe.h"
#include "support/diagnostic.h"

namespace heddle::cpu {

enum class Schedule : uint32_t {
  // Wide. All threads pass the same barriers in the same order, so one call runs a block to its end.
  Phased,
  // Wide. A call runs some lanes of one warp from a Site until they pause again or exit.
  Resumable,
  // A call runs one thread, on a stack of its own.
  Stepped,
};

#if defined(__x86_64__)
constexpr bool kHostCanFlush = true;
#else
constexpr bool kHostCanFlush = false;
#endif

// What the JIT decided. Plain data, since the code cache keeps it beside the machine code.
struct KernelPlan {
  Schedule schedule = Schedule::Stepped;
  uint32_t lanes = 1;
  uint32_t sharedBytes = 0;       // the address at which dynamic shared memory starts
  uint32_t localBytes = 0;        // for each thread
  uint32_t frameBytes = 0;        // for the block; if stepped, extra native stack for each thread
  uint32_t accumulatorBytes = 0;  // for each warp: the registers that wgmma works on
  bool growsStack = false;        // it recurses or calls alloca, so localBytes is only a minimum
  bool flushes = false;           // it runs with the CPU flushing subnormal numbers to zero
  bool polls = false;             // its blocks may wait for each other
};

struct KernelCode {
  using Phased = void (*)(BlockState* block);
  using Resumable = void (*)(BlockState* block, uint32_t firstThread, uint32_t lanes, uint32_t order);
  using Stepped = void (*)(BlockState* block, uint32_t thread);

  std::string name;  // as the user wrote it
  KernelPlan plan;
  void (*entry)() = nullptr;                               // one of the above, by the schedule
  std::function<SourceLocation(const void* code)> locate;  // slow; for reports
  const KernelProbes* probes = nullptr;                    // if it is observed
};

}  // namespace heddle::cpu

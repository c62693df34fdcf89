// The share of the host that this process may use.
#pragma once

#include <sched.h>

#include <cstdint>
#include <string>

#include "support/cards.h"

namespace heddle::cpu {

struct Machine {
  cpu_set_t affinity;
  unsigned cores;        // within the affinity mask and the cgroup's quota, and shared among local MPI ranks
  uint64_t memoryBytes;  // within the cgroup's limit
  bool isContained;      // there is such a limit
  std::string processor;

  unsigned cacheBytes;  // of the last level
  Card card = kH100;    // whose limits the device has
  uint64_t mostDeviceBytes = UINT64_MAX;
  uint64_t addressBytes = UINT64_MAX;  // as `ulimit -v` allows
};

// Throws an Error if HEDDLE_CPU_THREADS or HEDDLE_CPU_LIMITS is not valid.
const Machine& machine();

}  // namespace heddle::cpu

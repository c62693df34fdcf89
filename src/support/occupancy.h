// How many blocks of a kernel fit on one multiprocessor.
#pragma once

#include "support/cards.h"

namespace heddle {

// What one block needs.
struct BlockNeeds {
  uint32_t threads = 0;
  uint32_t registers = 0;    // for each thread
  uint64_t sharedBytes = 0;  // static and dynamic
  uint32_t barriers = 1;
  int carveout = -1;  // the percentage of shared memory that the kernel prefers, if not negative
};

struct Occupancy {
  enum Resource { Warps, Blocks, Registers, SharedMemory, Barriers, kResources };
  static constexpr uint32_t kUnlimited = UINT32_MAX;

  std::array<uint32_t, kResources> allowed;  // how many blocks each resource has room for
  Resource limiter;                          // the first with room for the fewest
  uint32_t blocks;                           // zero if the block cannot run at all
  uint32_t warps;
};

Occupancy computeOccupancy(const Multiprocessor& multiprocessor, const BlockNeeds& block);

}  // namespace heddle

// What one warp's access costs a GPU's memory system. Inactive lanes repeat an active lane's address.
#pragma once

#include <cstdint>

// The loops over lanes are written to be vectorised.
#if defined(__x86_64__)
#define HEDDLE_LANE_LOOPS __attribute__((target_clones("avx2", "default")))
#else
#define HEDDLE_LANE_LOOPS
#endif

namespace heddle::profile {

constexpr unsigned kSectorBytes = 32, kLineBytes = 128;

struct AccessCost {
  uint8_t cost = 0, ideal = 0;  // sectors or wavefronts
  uint8_t lines = 0;
  uint32_t leaders = 0;  // the first lane in each sector
};

AccessCost globalCost(const uint64_t* addresses, unsigned width);
AccessCost sharedCost(const uint64_t* addresses, uint32_t lanes, unsigned width, bool stores);

// The lanes, and the distinct addresses among them.
AccessCost atomicCost(const uint64_t* addresses, uint32_t lanes);

// ldmatrix and stmatrix, whose lanes give the rows of 8x8 matrices.
AccessCost matrixCost(const uint64_t* addresses, uint32_t lanes);

}  // namespace heddle::profile

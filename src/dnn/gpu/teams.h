// What a Team's threads do together. For .cu files.
#pragma once

#include "dnn/gpu/elements.h"

namespace heddle::dnn {

__device__ inline int memberOf(Team team) { return threadIdx.x >> team.spacingLog & (team.size() - 1); }

// The last block may have teams past the last row.
__device__ inline unsigned rowOf(Team team) {
  unsigned group = threadIdx.x >> (team.spacingLog + team.sizeLog);
  return blockIdx.x * (blockDim.x >> team.sizeLog) + (group << team.spacingLog) +
         (threadIdx.x & (team.spacing() - 1));
}

template <class Value, class Combine>
__device__ Value combineInWarp(Value value, int spacing, int extent, Combine combine) {
  struct Words {
    unsigned word[sizeof(Value) / 4];
  };
#pragma nounroll
  for (int distance = spacing; distance < extent; distance *= 2) {
    auto other = __builtin_bit_cast(Words, value);
#pragma unroll
    for (unsigned& word : other.word) word = __shfl_xor_sync(~0u, word, distance);
    value = combine(value, __builtin_bit_cast(Value, other));
  }
  return value;
}

// Gives every member the combination of all their values. The whole block must call it.
template <class Value, class Combine>
__device__ Value combineInTeam(Team team, Value value, Value neutral, Combine combine) {
  int spacing = team.spacing(), extent = spacing * team.size();
  value = combineInWarp(value, spacing, min(extent, 32), combine);
  if (extent <= 32) return value;

  __shared__ Value ofWarps[32 * widestSpacing(sizeof(Value))];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, warps = extent / 32;
  __syncthreads();
  if (lane < spacing) ofWarps[warp * spacing + lane] = value;
  __syncthreads();
  value = neutral;
#pragma nounroll
  for (int slot = lane; slot < warps * spacing; slot += 32)
    value = combine(value, ofWarps[(warp & -warps) * spacing + slot]);
  return combineInWarp(value, spacing, 32, combine);
}

inline library::Launch teamsFor(const RowPlan& plan, cudaStream_t stream) {
  int threads = plan.team.blockThreads();
  return {dim3(library::blocksFor(plan.rows, threads / plan.team.size()), plan.splits), threads, stream};
}

// A row that is split over blocks takes two launches.
enum class Phase { Whole, Partial, Finish };

}  // namespace heddle::dnn

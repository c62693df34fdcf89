// A block stays on its multiprocessor and takes tile after tile of the output. Two producer warps copy slabs
// of the operands, 128 bytes deep, into a ring of stages in shared memory. Two consumer groups of four warps
// each multiply 64 of the tile's rows. Blocks of a cluster that need the same slab copy a share each.
#pragma once

#include "tiles/hopper_consumer.h"
#include "tiles/hopper_producer.h"

namespace heddle::tiles::hopper {

template <int kColumns>
__global__ __launch_bounds__(kThreads, 1) void multiplyTiles(const __grid_constant__ Arguments arguments) {
  extern __shared__ __align__(16) char memory[];
  Ring<kColumns> ring(__cvta_generic_to_shared(memory), arguments.stages);
  int blocks = arguments.clusterRows * arguments.clusterColumns;
  int warp = __shfl_sync(~0u, threadIdx.x / 32, 0);  // shows the compiler that it is uniform

  if (threadIdx.x < arguments.stages) {
    ring.full(threadIdx.x).initialize(2);
    ring.empty(threadIdx.x).initialize(kConsumerWarps * blocks);
    publishBarriers();
  } else if (threadIdx.x == 32) {
    prefetch(arguments.left.map);
    prefetch(arguments.right.map);
    if (arguments.storesBoxes) prefetch(arguments.resultMap);
  }
  __syncthreads();
  if (blocks > 1) meetCluster();
  followPreviousKernel();

  // No block may leave while another can still arrive at its barriers.
  if (warp >= kConsumerWarps) {
    giveRegisters<56>();
    if (warp < kConsumerWarps + 2 && electLane()) {
      Producer<kColumns>(arguments, ring, warp == kConsumerWarps).run();
    }
    __syncwarp();
    if (blocks > 1) meetCluster();
  } else {
    takeRegisters<224>();
    Consumer<kColumns>(arguments, ring, warp).run();
    __syncwarp();
    if (blocks > 1) meetCluster();
  }
}

template <int kColumns>
const void* kernel() {
  return reinterpret_cast<const void*>(multiplyTiles<kColumns>);
}

}  // namespace heddle::tiles::hopper

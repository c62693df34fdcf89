#pragma once

#include "tiles/hopper_results.h"

namespace heddle::tiles::hopper {

constexpr int kSteps = 4;  // instructions to a slab

// One warp of the two groups that multiply. The type and the transposes choose a loop at run time: the loops
// are a few instructions each, and a kernel for each would take a GPU's driver ten times as long to compile.
template <int kColumns>
class Consumer {
 public:
  __device__ Consumer(const Arguments& arguments, Ring<kColumns> ring, int warp)
      : arguments_(arguments), ring_(ring), warp_(warp) {}

  __device__ void run() {
    ResultWriter writer(arguments_, warp_, ring_.end());
    forEachTile<kColumns>(arguments_, [&](const Tile& tile) {
      if (tile.row + warp_ / 4 * 64 >= arguments_.rows) return skip(tile.slabs);
      Sums<kColumns> sums;
      if (arguments_.type == Type::Half) {
        sumNarrow<Type::Half>(sums, tile.slabs);
      } else if (arguments_.type == Type::Bfloat16) {
        sumNarrow<Type::Bfloat16>(sums, tile.slabs);
      } else if (arguments_.left.transposed) {
        sumThroughRegisters(sums, tile.slabs);
      } else {
        sum<Type::Tf32, false, false>(sums, tile.slabs);
      }
      writer.write(tile, sums);
    });
    writer.finish();
  }

 private:
  // Every block of the cluster may copy into this stage, so each is told.
  __device__ void release(Barrier empty) const {
    int lane = threadIdx.x % 32;
    if (lane < arguments_.clusterRows * arguments_.clusterColumns) empty.arriveIn(lane);
  }

  __device__ void skip(int slabs) {
#pragma clang loop unroll(disable)
    for (; slabs > 0; --slabs, ring_.advance()) {
      ring_.awaitFull();
      release(ring_.empty());
    }
  }

  template <Type kType>
  __device__ void sumNarrow(Sums<kColumns>& sums, int slabs) {
    if (arguments_.left.transposed) {
      arguments_.right.transposed ? sum<kType, true, true>(sums, slabs)
                                  : sum<kType, true, false>(sums, slabs);
    } else {
      arguments_.right.transposed ? sum<kType, false, true>(sums, slabs)
                                  : sum<kType, false, false>(sums, slabs);
    }
  }

  // Keeps one slab's products in flight while it starts the next one's.
  template <Type kType, bool kLeftTransposed, bool kRightTransposed>
  __device__ void sum(Sums<kColumns>& sums, int slabs) {
    Barrier previous{};
    int slab = 0;
#pragma clang loop unroll(disable)
    do {
      ring_.awaitFull();
      beginProducts();
#pragma unroll
      for (int step = 0; step < kSteps; ++step) {
        multiply<kType>(sums, SharedTile<kLeftTransposed>{ring_.left() + warp_ / 4 * 64 * kSlabBytes},
                        SharedTile<kRightTransposed>{ring_.right()}, step, step > 0 || slab > 0);
      }
      endProducts<1>();
      if (slab > 0) release(previous);
      previous = ring_.empty();
      ring_.advance();
    } while (++slab < slabs);
    awaitProducts(sums);
    release(previous);
  }

  // The tensor cores cannot transpose tf32, so the lanes fetch it. The other group multiplies meanwhile.
  __device__ void sumThroughRegisters(Sums<kColumns>& sums, int slabs) {
    int lane = threadIdx.x % 32;
    uint32_t offsets[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      int row = 16 * warp_ + lane / 4 + 8 * (i % 2), depth = lane % 4 + 4 * (i / 2);
      offsets[i] = (row / 32 * 32 + depth) * kSlabBytes + (row % 32 * 4 ^ depth * 16);
    }
    int slab = 0;
#pragma clang loop unroll(disable)
    do {
      ring_.awaitFull();
      uint32_t left[kSteps][4];
#pragma unroll
      for (int i = 0; i < 4 * kSteps; ++i) {
        left[i / 4][i % 4] = loadShared(ring_.left() + offsets[i % 4] + i / 4 * 8 * kSlabBytes);
      }
      beginProducts();
#pragma unroll
      for (int step = 0; step < kSteps; ++step) {
        multiply(sums, left[step], SharedTile<false>{ring_.right()}, step, step > 0 || slab > 0);
      }
      endProducts<0>();
      release(ring_.empty());
      ring_.advance();
    } while (++slab < slabs);
    awaitProducts(sums);
  }

  const Arguments& arguments_;
  Ring<kColumns> ring_;
  int warp_;
};

}  // namespace heddle::tiles::hopper

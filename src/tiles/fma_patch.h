// Products with fused multiply-adds. Each thread keeps a patch of the tile in registers, so that every
// element it reads from shared memory serves a whole row or column of the patch.
#pragma once

#include "tiles/staged_kernel.h"

namespace heddle::tiles::staged {

// A warp is 4 by 8 lanes, and a lane's patch is made of 16-byte vectors that lie a warp's width apart.
template <class T, int kTileRows, int kTileColumns, int kSlabDepth, int kPatchRows, int kPatchColumns,
          int kBlocks>
struct FmaPatch {
  using Number = T;
  static constexpr Type kType = sizeof(T) == 8 ? Type::Double : Type::Float;
  static constexpr int kRows = kTileRows, kColumns = kTileColumns, kDepth = kSlabDepth, kSteps = kDepth,
                       kRefillStep = kSteps - 1;
  static constexpr int kDown = kPatchRows, kAcross = kPatchColumns, kWidth = Vector<T>::kCount,
                       kPadding = kWidth;
  static constexpr int kThreads = kRows / kDown * (kColumns / kAcross), kResident = kBlocks;
  static constexpr unsigned kWarpsAcross = kColumns / (8 * kAcross);

  // Neighbouring lanes share an address, which lets a 16-byte load serve half a warp at once.
  __device__ static int rowAt(int i) {
    unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    return warp / kWarpsAcross * 4 * kDown + (lane % 2 + lane / 16 * 2 + i / kWidth * 4) * kWidth +
           i % kWidth;
  }
  __device__ static int columnAt(int j) {
    return threadIdx.x / 32 % kWarpsAcross * 8 * kAcross + threadIdx.x / 2 % 8 * kWidth + 8 * j;
  }

  __device__ void read(const T* leftSlab, const T* rightSlab, int step) {
    const auto* rows = reinterpret_cast<const Vector<T>*>(leftSlab + step * (kRows + kPadding) + rowAt(0));
    const auto* columns =
        reinterpret_cast<const Vector<T>*>(rightSlab + step * (kColumns + kPadding) + columnAt(0));
#pragma unroll
    for (int i = 0; i < kDown / kWidth; ++i) left[step % 2][i] = rows[4 * i];
#pragma unroll
    for (int i = 0; i < kAcross / kWidth; ++i) right[step % 2][i] = columns[8 * i];
  }

  // Goes back and forth, so that each instruction shares an operand with the one before.
  __device__ __forceinline__ void multiply(int step) {
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
#pragma unroll
      for (int n = 0; n < kAcross; ++n) {
        int j = i % 2 ? kAcross - 1 - n : n;
        sums[i][j] += left[step % 2][i / kWidth].at[i % kWidth] * right[step % 2][j / kWidth].at[j % kWidth];
      }
    }
  }

  Vector<T> left[2][kDown / kWidth] = {}, right[2][kAcross / kWidth] = {};
  T sums[kDown][kAcross] = {};
};

}  // namespace heddle::tiles::staged

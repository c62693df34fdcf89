// Products on the tensor cores of a single warp. Every type has an instruction that is 16 by 8, and four
// words deep, so one arrangement serves them all.
#pragma once

#include "tiles/staged_kernel.h"

namespace heddle::tiles::staged {

// Lane l gives rows l / 4 and l / 4 + 8, and column l / 4, at depth l % 4. It gets those rows at columns
// 2 * (l % 4) and the next.
template <Type kType>
__device__ void mma(float& top0, float& top1, float& bottom0, float& bottom1, float top, float bottom,
                    float column) {
#define HEDDLE_MMA(shape, types)                                 \
  asm("mma.sync.aligned." shape ".row.col.f32." types            \
      ".f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
      : "+f"(top0), "+f"(top1), "+f"(bottom0), "+f"(bottom1)     \
      : "r"(__float_as_uint(top)), "r"(__float_as_uint(bottom)), "r"(__float_as_uint(column)))
  if constexpr (kType == Type::Half) HEDDLE_MMA("m16n8k8", "f16.f16");
  if constexpr (kType == Type::Bfloat16) HEDDLE_MMA("m16n8k8", "bf16.bf16");
  if constexpr (kType == Type::Tf32) HEDDLE_MMA("m16n8k4", "tf32.tf32");
#undef HEDDLE_MMA
}

template <Type kType>
__device__ void mma(double& top0, double& top1, double& bottom0, double& bottom1, double top, double bottom,
                    double column) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(top0), "+d"(top1), "+d"(bottom0), "+d"(bottom1)
      : "d"(top), "d"(bottom), "d"(column));
#else
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
      : "+d"(top0), "+d"(top1), "+d"(bottom0), "+d"(bottom1)
      : "d"(top), "d"(bottom), "d"(column));
#endif
}

// Which lines of the tile an instruction takes is free to choose. A lane reads neighbouring ones, 16 bytes at
// a time, and deals them out to several instructions.
template <Type kOperands, int kTileRows, int kTileColumns, int kWarpRows, int kBlocks>
struct MmaPatch {
  static constexpr Type kType = kOperands;
  using Number = std::conditional_t<kType == Type::Double, double, float>;
  static constexpr int kRows = kTileRows, kColumns = kTileColumns, kDepth = kStagedSlabWords,
                       kSteps = kDepth / 4;
  // Midway, one warp's stores overlap another's products. Before the barrier, the tensor cores would idle.
  static constexpr int kRefillStep = 1;
  static constexpr int kWarpColumns = 32, kDown = kWarpRows / 8, kAcross = kWarpColumns / 4;
  static constexpr int kWidth = Vector<Number>::kCount, kPadding = 2 * kWidth;
  static constexpr unsigned kWarpsAcross = kColumns / kWarpColumns;
  static constexpr int kThreads = kRows / kWarpRows * kWarpsAcross * 32, kResident = kBlocks;

  __device__ static int warpColumn() { return threadIdx.x / 32 % kWarpsAcross * kWarpColumns; }
  __device__ static int rowAt(int i) {
    return threadIdx.x / 32 / kWarpsAcross * kWarpRows + (threadIdx.x / 4 % 8 + i / kWidth * 8) * kWidth +
           i % kWidth;
  }
  __device__ static int columnAt(int j) {
    return warpColumn() + j / (2 * kWidth) * 8 * kWidth + threadIdx.x % 4 * 2 * kWidth + j % (2 * kWidth);
  }

  // The tensor cores would cut a float short.
  __device__ static Vector<Number> rounded(Vector<Number> words) {
    if constexpr (kType == Type::Tf32) {
#pragma unroll
      for (float& word : words.at) {
        uint32_t bits;
        asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(word));
        word = __uint_as_float(bits);
      }
    }
    return words;
  }

  __device__ void read(const Number* leftSlab, const Number* rightSlab, int step) {
    int depth = 4 * step + threadIdx.x % 4;
    const auto* rows =
        reinterpret_cast<const Vector<Number>*>(leftSlab + depth * (kRows + kPadding) + rowAt(0));
    const auto* columns =
        reinterpret_cast<const Vector<Number>*>(rightSlab + depth * (kColumns + kPadding) + warpColumn());
#pragma unroll
    for (int i = 0; i < kDown / kWidth; ++i) left[step % 2][i] = rounded(rows[8 * i]);
#pragma unroll
    for (int i = 0; i < kAcross / 2 / kWidth; ++i)
      right[step % 2][i] = rounded(columns[8 * i + threadIdx.x / 4 % 8]);
  }

  __device__ __forceinline__ void multiply(int step) {
#pragma unroll
    for (int i = 0; i < kDown; i += 2) {
      const Number* rows = &left[step % 2][i / kWidth].at[i % kWidth];
#pragma unroll
      for (int n = 0; n < kAcross / 2; ++n) {
        int j = n / kWidth * 2 * kWidth + n % kWidth;
        mma<kType>(sums[i][j], sums[i][j + kWidth], sums[i + 1][j], sums[i + 1][j + kWidth], rows[0], rows[1],
                   right[step % 2][n / kWidth].at[n % kWidth]);
      }
    }
  }

  Vector<Number> left[2][kDown / kWidth] = {}, right[2][kAcross / 2 / kWidth] = {};
  Number sums[kDown][kAcross] = {};
};

}  // namespace heddle::tiles::staged

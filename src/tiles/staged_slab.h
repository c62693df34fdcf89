// One thread's share of an operand's slab, on its way through registers to shared memory. There a slab lies
// as [depth][line], whichever way it came. A 16-bit operand travels as 32-bit words, each a pair along the
// depth.
#pragma once

#include "tiles/output.h"

namespace heddle::tiles::staged {

// A block's work. Its depth counts words.
struct Tile {
  int batch, row, column, firstDepth, endDepth;
};

struct Place {
  int line, depth;
};

__device__ inline float lowHalf(float word) { return __uint_as_float(__float_as_uint(word) & 0xffff); }

template <class Patch, int kLines>
struct SlabShare {
  using Number = typename Patch::Number;
  static constexpr int kWidth = Vector<Number>::kCount, kPitch = kLines + Patch::kPadding,
                       kSlab = Patch::kDepth * kPitch;
  static constexpr int kVectors = kLines * Patch::kDepth / kWidth / Patch::kThreads;

  __device__ static int offsetOf(Place place) { return place.depth * kPitch + place.line; }

  // Neighbouring lanes read a line's sectors, and the warp's stores then fall in distinct banks. Doubles are
  // short of the L1 cache's time, so four lanes share a line, two of which store in the opposite order.
  static constexpr unsigned kLanesOfLine = sizeof(Number) / 2;
  __device__ static Place placeAlongDepth(int i, unsigned thread) {
    constexpr unsigned kCrews = Patch::kThreads / kLanesOfLine;
    unsigned crew = thread / kLanesOfLine;
    return {int(crew % kLines + i * kCrews % kLines),
            int(kLanesOfLine * (crew / kLines + i * kCrews / kLines) + thread % kLanesOfLine) * kWidth};
  }

  __device__ static Place placeAlongLines(int i, unsigned thread) {
    constexpr unsigned kInRow = kLines / kWidth;
    return {int(thread % kInRow * kWidth), int(thread / kInRow + i * (Patch::kThreads / kInRow))};
  }

  // `own` is the place of the thread's first vector.
  __device__ void storeAlongDepth(Number* own) const {
#pragma unroll
    for (int i = 0; i < kVectors * kWidth; ++i) {
      Number element = vectors[i / kWidth].at[i % kWidth], neighbour = vectors[i / kWidth].at[i % kWidth ^ 1];
      int depth = i % kWidth;
      if constexpr (kLanesOfLine > 2) {
        // In assembly, since the compiler would index the registers instead, which puts them in memory.
        int swaps = threadIdx.x / 2 % 2;
        asm("{ .reg .pred p; setp.ne.s32 p, %2, 0; selp.f64 %0, %1, %0, p; }"
            : "+d"(element)
            : "d"(neighbour), "r"(swaps));
        depth ^= swaps;
      }
      own[offsetOf(placeAlongDepth(i / kWidth, 0)) + depth * kPitch] = element;
    }
  }

  __device__ void storeAlongLines(Number* own) const {
#pragma unroll
    for (int i = 0; i < kVectors; ++i) {
      *reinterpret_cast<Vector<Number>*>(own + offsetOf(placeAlongLines(i, 0))) = vectors[i];
    }
  }

  Vector<Number> vectors[kVectors];
};

}  // namespace heddle::tiles::staged

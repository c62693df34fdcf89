#pragma once

#include "tiles/output.h"

namespace heddle::tiles::staged {

// A 16-bit operand is given as 32-bit words, each a pair along the depth.
struct Source {
  Matrices matrices;
  PlaneChoice plane;
  bool alongDepth, aligned;
  bool endsInHalfAWord;
};

// Brings slabs of one operand into shared memory, where they lie as [depth][line] whichever way they came.
template <class S, int kLines>
class Loader {
 public:
  using Number = typename S::Number;
  static constexpr int kWidth = Vector<Number>::kCount, kPitch = kLines + S::kPadding,
                       kSlab = S::kDepth * kPitch;

  __device__ Loader(const Source& source, int batch, int firstLine, int firstDepth)
      : source_(source),
        firstLine_(firstLine),
        offset_((source.alongDepth ? placeAlongDepth(0, threadIdx.x) : placeAlongLines(0, threadIdx.x))
                    .offset()) {
    const Matrices& matrices = source.matrices;
    int plane = source.plane.first + batch * source.plane.perBatch;
    plane_ = matrices.listed ? static_cast<const Number* const*>(matrices.data)[plane]
                             : static_cast<const Number*>(matrices.data) + plane * matrices.planeStride;
    // Lines past the edge repeat the last ones. They reach no element that is stored.
    int lastLine = source.alongDepth ? matrices.lines - 1 : (matrices.lines - 1) / kWidth * kWidth;
#pragma unroll
    for (int i = 0; i < kVectors; ++i) {
      auto [line, depth] =
          source.alongDepth ? placeAlongDepth(i, threadIdx.x) : placeAlongLines(i, threadIdx.x);
      next_[i] = plane_ + min(firstLine + line, lastLine) * matrices.lineStride +
                 (firstDepth + depth) * matrices.depthStride;
    }
  }

  __device__ void fetch() {
#pragma unroll
    for (int i = 0; i < kVectors; ++i) {
      fetched_[i] = loadVector(next_[i]);
      next_[i] += S::kDepth * source_.matrices.depthStride;
    }
  }

  __device__ void store(Number* slab) const {
    Number* own = slab + offset_;
    if (source_.alongDepth) {
#pragma unroll
      for (int i = 0; i < kVectors * kWidth; ++i) {
        Number element = fetched_[i / kWidth].at[i % kWidth],
               neighbour = fetched_[i / kWidth].at[i % kWidth ^ 1];
        int depth = i % kWidth;
        if constexpr (kLanesOfLine > 2) {
          // In assembly, since the compiler would index the registers instead, which puts them in memory.
          int swaps = threadIdx.x / 2 % 2;
          asm("{ .reg .pred p; setp.ne.s32 p, %2, 0; selp.f64 %0, %1, %0, p; }"
              : "+d"(element)
              : "d"(neighbour), "r"(swaps));
          depth ^= swaps;
        }
        own[placeAlongDepth(i / kWidth, 0).offset() + depth * kPitch] = element;
      }
    } else {
#pragma unroll
      for (int i = 0; i < kVectors; ++i) {
        *reinterpret_cast<Vector<Number>*>(own + placeAlongLines(i, 0).offset()) = fetched_[i];
      }
    }
  }

  // For any strides, and for the slab in which the depth ends.
  __device__ void copySlowly(Number* slab, int firstDepth, int endDepth) const {
    const Matrices& matrices = source_.matrices;
    // Hidden from the compiler, which would otherwise keep this rare path's indices in registers throughout.
    unsigned thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
#pragma unroll 4
    for (unsigned n = 0; n < kLines * S::kDepth; n += S::kThreads) {
      unsigned i = n + thread;
      int line = source_.alongDepth ? i / S::kDepth : i % kLines,
          depth = source_.alongDepth ? i % S::kDepth : i / kLines;
      bool inside = firstLine_ + line < matrices.lines && firstDepth + depth < endDepth;
      Number word = inside ? __ldg(plane_ + (firstLine_ + line) * matrices.lineStride +
                                   (firstDepth + depth) * matrices.depthStride)
                           : 0;
      if constexpr (bytesOf(S::kType) == 2) {
        if (source_.endsInHalfAWord && firstDepth + depth == matrices.depth - 1)
          word = __uint_as_float(__float_as_uint(word) & 0xffff);
      }
      slab[depth * kPitch + line] = word;
    }
  }

 private:
  static constexpr int kVectors = kLines * S::kDepth / kWidth / S::kThreads;
  struct Place {
    int line, depth;
    __device__ int offset() const { return depth * kPitch + line; }
  };

  // Neighbouring lanes read a line's sectors, and the warp's stores then fall in distinct banks. Doubles are
  // short of the L1 cache's time, so four lanes share a line, two of which store in the opposite order.
  static constexpr unsigned kLanesOfLine = sizeof(Number) / 2;
  __device__ static Place placeAlongDepth(int i, unsigned thread) {
    constexpr unsigned kCrews = S::kThreads / kLanesOfLine;
    unsigned crew = thread / kLanesOfLine;
    return {int(crew % kLines + i * kCrews % kLines),
            int(kLanesOfLine * (crew / kLines + i * kCrews / kLines) + thread % kLanesOfLine) * kWidth};
  }

  __device__ static Place placeAlongLines(int i, unsigned thread) {
    constexpr unsigned kInRow = kLines / kWidth;
    return {int(thread % kInRow * kWidth), int(thread / kInRow + i * (S::kThreads / kInRow))};
  }

  const Source& source_;
  int firstLine_, offset_;
  const Number* plane_;
  const Number* next_[kVectors];
  Vector<Number> fetched_[kVectors];
};

}  // namespace heddle::tiles::staged

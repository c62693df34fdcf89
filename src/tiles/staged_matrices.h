// Feeds the staged kernel with plain matrices.
#pragma once

#include "tiles/repack.h"
#include "tiles/staged_kernel.h"

namespace heddle::tiles::staged {

// Sizes and strides count words.
struct Source {
  Source(const Operand& operand, Type type)
      : matrices(operand.matrices),
        plane(operand.plane),
        alongDepth(matrices.depthStride == 1),
        aligned(isAligned(matrices, type, alongDepth ? Along::Depth : Along::Lines)) {
    if (bytesOf(type) != 2) return;
    endsInHalfAWord = matrices.depth % 2;
    matrices.depth = ceilDivide(matrices.depth, 2);
    matrices.lineStride /= 2;
    matrices.planeStride /= 2;
  }

  Matrices matrices;
  PlaneChoice plane;
  bool alongDepth, aligned;
  bool endsInHalfAWord = false;
};

struct MatrixSources {
  explicit MatrixSources(const Product& product)
      : left(product.left, product.type), right(product.right, product.type) {}

  __device__ int words() const { return left.matrices.depth; }

  Source left, right;
};

template <class Patch, int kLines>
class MatrixLoader {
 public:
  using Share = SlabShare<Patch, kLines>;
  using Number = typename Patch::Number;

  __device__ MatrixLoader(const Source& source, int batch, int firstLine, int firstDepth)
      : source_(source), firstLine_(firstLine), offset_(Share::offsetOf(placeOf(0))) {
    const Matrices& matrices = source.matrices;
    int plane = source.plane.first + batch * source.plane.perBatch;
    plane_ = matrices.listed ? static_cast<const Number* const*>(matrices.data)[plane]
                             : static_cast<const Number*>(matrices.data) + plane * matrices.planeStride;
    // Lines past the edge repeat the last ones. They reach no element that is stored.
    int lastLine =
        source.alongDepth ? matrices.lines - 1 : (matrices.lines - 1) / Share::kWidth * Share::kWidth;
#pragma unroll
    for (int i = 0; i < Share::kVectors; ++i) {
      auto [line, depth] = placeOf(i);
      next_[i] = plane_ + min(firstLine + line, lastLine) * matrices.lineStride +
                 (firstDepth + depth) * matrices.depthStride;
    }
  }

  __device__ void fetch() {
#pragma unroll
    for (int i = 0; i < Share::kVectors; ++i) {
      share_.vectors[i] = loadVector(next_[i]);
      next_[i] += Patch::kDepth * source_.matrices.depthStride;
    }
  }

  __device__ void store(Number* slab) const {
    source_.alongDepth ? share_.storeAlongDepth(slab + offset_) : share_.storeAlongLines(slab + offset_);
  }

  // For any strides, and for the slab in which the depth ends.
  __device__ void copySlowly(Number* slab, int firstDepth, int endDepth) const {
    const Matrices& matrices = source_.matrices;
    // Hidden from the compiler, which would otherwise keep this rare path's indices in registers throughout.
    unsigned thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
#pragma unroll 4
    for (unsigned n = 0; n < kLines * Patch::kDepth; n += Patch::kThreads) {
      unsigned i = n + thread;
      int line = source_.alongDepth ? i / Patch::kDepth : i % kLines,
          depth = source_.alongDepth ? i % Patch::kDepth : i / kLines;
      bool inside = firstLine_ + line < matrices.lines && firstDepth + depth < endDepth;
      Number word = inside ? __ldg(plane_ + (firstLine_ + line) * matrices.lineStride +
                                   (firstDepth + depth) * matrices.depthStride)
                           : 0;
      if constexpr (bytesOf(Patch::kType) == 2) {
        if (source_.endsInHalfAWord && firstDepth + depth == matrices.depth - 1) word = lowHalf(word);
      }
      slab[depth * Share::kPitch + line] = word;
    }
  }

 private:
  __device__ Place placeOf(int i) const {
    return source_.alongDepth ? Share::placeAlongDepth(i, threadIdx.x)
                              : Share::placeAlongLines(i, threadIdx.x);
  }

  const Source& source_;
  int firstLine_, offset_;
  const Number* plane_;
  const Number* next_[Share::kVectors];
  Share share_;
};

template <class Patch>
class MatrixFeed {
 public:
  using Sources = MatrixSources;
  static constexpr Windows::Role kRole = Windows::Role::None;

  __device__ MatrixFeed(const Sources& sources, const Tile& tile)
      : left_(sources.left, tile.batch, tile.row, tile.firstDepth),
        right_(sources.right, tile.batch, tile.column, tile.firstDepth),
        end_(tile.endDepth),
        fetchable_(sources.left.aligned && sources.right.aligned
                       ? end_ - Patch::kDepth - sources.left.endsInHalfAWord
                       : -1) {}

  __device__ void fetch(int depth) {
    if (depth > fetchable_) return;
    left_.fetch();
    right_.fetch();
  }

  __device__ __forceinline__ void store(typename Patch::Number* leftSlab, typename Patch::Number* rightSlab,
                                        int depth) const {
    if (depth <= fetchable_) {
      left_.store(leftSlab);
      right_.store(rightSlab);
    } else if (depth < end_) {
      left_.copySlowly(leftSlab, depth, end_);
      right_.copySlowly(rightSlab, depth, end_);
    }
  }

 private:
  MatrixLoader<Patch, Patch::kRows> left_;
  MatrixLoader<Patch, Patch::kColumns> right_;
  int end_, fetchable_;
};

template <class Patch>
constexpr auto launchMatrices = launchTiles<Patch, MatrixFeed<Patch>>;

}  // namespace heddle::tiles::staged

// Feeds the staged kernel with a convolution's windows and its other operand, both aligned along their depth.
//
// The passes lie end to end, each padded to a whole number of vectors, so a slab may hold several short ones.
// A thread works out anew where each vector comes from, which costs fewer registers than remembering.
#pragma once

#include "tiles/staged_kernel.h"

namespace heddle::tiles::staged {

// Sizes and strides count elements.
struct WindowSources {
  explicit WindowSources(const Product& product)
      : left(product.left),
        right(product.right),
        windows(product.windows),
        depth(product.depth),
        passes(product.passes.height * product.passes.width),
        passPitch(stagedPassPitch(product)),
        passesAcross(product.passes.width),
        positionsAcross(windows.positions.width),
        positionsDown(windows.positions.height),
        tapsAcross(windows.taps.width),
        channels(product.output.result.layout.inner),
        allWords(passes * passPitch.value() / (bytesOf(product.type) == 2 ? 2 : 1)) {}

  __device__ int words() const { return allWords; }

  Operand left, right;
  Windows windows;
  int depth, passes;
  Divisor passPitch, passesAcross, positionsAcross, positionsDown, tapsAcross, channels;
  int allWords;
};

template <class Patch, Windows::Role kWindowsRole>
class WindowFeed {
 public:
  using Sources = WindowSources;
  using Number = typename Patch::Number;
  static constexpr Windows::Role kRole = kWindowsRole;

  __device__ WindowFeed(const Sources& sources, const Tile& tile) : s_(sources) {
    const Matrices& right = s_.right.matrices;
#pragma unroll
    for (int i = 0; i < Right::kVectors; ++i) {
      // Lines past the edge repeat the last one. They reach no element that is stored.
      int line =
          tile.batch * s_.right.linesPerBatch + tile.column + Right::placeAlongDepth(i, threadIdx.x).line;
      lines_[i] = firstOf(s_.right, tile.batch) + min(line, right.lines - 1) * right.lineStride;
    }
    const Element* images = firstOf(s_.left, tile.batch);
    if constexpr (kRole == Windows::Role::Rows) {
      int lastRow = s_.left.matrices.planes * s_.positionsDown.value() * s_.positionsAcross.value() - 1;
#pragma unroll
      for (int i = 0; i < Left::kVectors; ++i) {
        Pixel corner = cornerOf(min(tile.row + Left::placeAlongDepth(i, threadIdx.x).line, lastRow));
        rows_[i] = {images + corner.image * s_.left.matrices.planeStride, corner.y, corner.x};
      }
    } else {
      auto [tap, channel] = s_.channels.divide(tile.row + Left::placeAlongLines(0, threadIdx.x).line);
      auto [y, x] = s_.tapsAcross.divide(min(tap, s_.windows.taps.height * s_.windows.taps.width - 1));
      rows_[0] = {images + channel, y * s_.windows.dilation.height, x * s_.windows.dilation.width};
    }
  }

  __device__ __forceinline__ void fetch(int depth) {
#pragma unroll
    for (int i = 0; i < Left::kVectors; ++i) {
      if constexpr (kRole == Windows::Role::Rows)
        left_.vectors[i] =
            channelsAsDepth(rows_[i], termAt(depth + Left::placeAlongDepth(i, threadIdx.x).depth));
      else
        left_.vectors[i] = channelsAsLines(termAt(depth + Left::placeAlongLines(i, threadIdx.x).depth));
    }
#pragma unroll
    for (int i = 0; i < Right::kVectors; ++i) {
      Term term = termAt(depth + Right::placeAlongDepth(i, threadIdx.x).depth);
      auto [y, x] = tapOf(term);
      PlaneChoice choice = s_.right.plane;
      int plane = choice.first + y * choice.perY + x * choice.perX;
      right_.vectors[i] = loadIf<Vector<Number>>(
          term.pass < s_.passes, lines_[i] + (plane * unsigned(s_.right.matrices.planeStride) + term.depth));
    }
  }

  __device__ __forceinline__ void store(Number* leftSlab, Number* rightSlab, int depth) {
    if (s_.depth != s_.passPitch.value()) {
      // Hidden from the compiler, which would otherwise do this rare work for every slab.
      asm volatile("" : "+r"(depth));
      if constexpr (kRole == Windows::Role::Rows) clearPadding(left_, depth);
      clearPadding(right_, depth);
    }
    if constexpr (kRole == Windows::Role::Rows)
      left_.storeAlongDepth(leftSlab + Left::offsetOf(Left::placeAlongDepth(0, threadIdx.x)));
    else
      left_.storeAlongLines(leftSlab + Left::offsetOf(Left::placeAlongLines(0, threadIdx.x)));
    right_.storeAlongDepth(rightSlab + Right::offsetOf(Right::placeAlongDepth(0, threadIdx.x)));
  }

 private:
  using Left = SlabShare<Patch, Patch::kRows>;
  using Right = SlabShare<Patch, Patch::kColumns>;
  static constexpr int kInWord = bytesOf(Patch::kType) == 2 ? 2 : 1;
  using Element = std::conditional_t<kInWord == 2, uint16_t, Number>;

  struct Term {
    int pass, depth;
  };
  struct Pixel {
    int image, y, x;
  };
  // What a row adds to the address and the place of a pixel.
  struct Row {
    const Element* first;
    int y, x;
  };

  __device__ static const Element* firstOf(const Operand& operand, int batch) {
    return static_cast<const Element*>(operand.matrices.data) + batch * operand.depthPerBatch;
  }

  template <class Run>
  __device__ static Run loadIf(bool exists, const Element* address) {
    using Bits = std::conditional_t<sizeof(Run) == 16, uint4, uint2>;
    return __builtin_bit_cast(Run, exists ? __ldg(reinterpret_cast<const Bits*>(address)) : Bits{});
  }

  __device__ Term termAt(int word) const {
    auto [pass, depth] = s_.passPitch.divide(word * kInWord);
    return {pass, depth};
  }

  __device__ Divisor::Result tapOf(Term term) const {
    return kRole == Windows::Role::Rows ? s_.passesAcross.divide(term.pass) : Divisor::Result{0, term.pass};
  }

  __device__ Pixel cornerOf(int position) const {
    auto [rest, x] = s_.positionsAcross.divide(position);
    auto [image, y] = s_.positionsDown.divide(rest);
    return {image, s_.windows.origin.height + y * s_.windows.stride.height,
            s_.windows.origin.width + x * s_.windows.stride.width};
  }

  // Zeros outside the image.
  template <class Run>
  __device__ Run loadPixel(bool exists, const Element* first, unsigned offset, unsigned y, unsigned x) const {
    Extent image = s_.windows.image;
    return loadIf<Run>(exists & (y < image.height) & (x < image.width),
                       first + (offset + (y * image.width + x) * unsigned(s_.left.matrices.lineStride)));
  }

  __device__ Vector<Number> channelsAsDepth(const Row& row, Term term) const {
    auto [y, x] = tapOf(term);
    return loadPixel<Vector<Number>>(term.pass < s_.passes, row.first, term.depth,
                                     row.y + y * s_.windows.dilation.height,
                                     row.x + x * s_.windows.dilation.width);
  }

  __device__ Vector<Number> channelsAsLines(Term term) const {
    auto load = [&]<class Run>(int depth) {
      Pixel corner = cornerOf(term.pass * s_.depth + depth);
      return loadPixel<Run>((term.pass < s_.passes) & (depth < s_.depth), rows_[0].first,
                            corner.image * unsigned(s_.left.matrices.planeStride), corner.y + rows_[0].y,
                            corner.x + rows_[0].x);
    };
    if constexpr (kInWord == 1) {
      return load.template operator()<Vector<Number>>(term.depth);
    } else {
      uint2 low = load.template operator()<uint2>(term.depth),
            high = load.template operator()<uint2>(term.depth + 1);
      return __builtin_bit_cast(
          Vector<Number>, uint4{__byte_perm(low.x, high.x, 0x5410), __byte_perm(low.x, high.x, 0x7632),
                                __byte_perm(low.y, high.y, 0x5410), __byte_perm(low.y, high.y, 0x7632)});
    }
  }

  template <class Share>
  __device__ __forceinline__ void clearPadding(Share& share, int depth) const {
#pragma unroll
    for (int i = 0; i < Share::kVectors; ++i) {
      int elements = s_.depth - termAt(depth + Share::placeAlongDepth(i, threadIdx.x).depth).depth;
#pragma unroll
      for (int n = 0; n < Share::kWidth; ++n) {
        Number& word = share.vectors[i].at[n];
        if (n * kInWord >= elements) word = 0;
        if constexpr (kInWord == 2) {
          if (2 * n + 1 == elements) word = lowHalf(word);
        }
      }
    }
  }

  const Sources& s_;
  Row rows_[kRole == Windows::Role::Rows ? Left::kVectors : 1];
  const Element* lines_[Right::kVectors];
  Left left_;
  Right right_;
};

template <class Patch>
void launchWindows(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  auto* chosen = product.windows.role == Windows::Role::Rows
                     ? launchTiles<Patch, WindowFeed<Patch, Windows::Role::Rows>>
                     : launchTiles<Patch, WindowFeed<Patch, Windows::Role::Depth>>;
  chosen(product, plan, output, queue);
}

}  // namespace heddle::tiles::staged

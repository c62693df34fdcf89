// How work is laid over threads. These are plain functions of the problem, which need no device.
#pragma once

#include "dnn/gpu/pooling.h"
#include "dnn/tensor.h"
#include "library/divisor.h"

namespace heddle::dnn {

constexpr int kBlockThreads = 256;
constexpr int kPackBytes = 16;

// Doubles are wide enough one at a time.
constexpr int packWidthOf(int elementBytes) { return elementBytes < 8 ? kPackBytes / elementBytes : 1; }

bool holdPacks(std::initializer_list<const void*> addresses);
// Whether every `width` channels at a position are one access.
bool hasChannelPacks(const Volume& volume, int width);

// Numbers the elements of up to three tensors of one shape, with neighbouring axes merged where all allow it.
struct Walk {
  static constexpr int kOperands = 3;
  enum class Order { Memory, RowMajor };

  struct Offsets {
    int of[kOperands];
  };

  // Over the `axes` (a bit for each) of the first tensor. An axis of size 1 in another is broadcast.
  Walk(std::initializer_list<const Tensor*> tensors, unsigned axes = ~0u, Order order = Order::Memory);

  __host__ __device__ Offsets operator[](int index) const {
    Offsets offsets = {};
    for (int axis = 0; axis < rank - 1; ++axis) {
      auto [rest, coordinate] = size[axis].divide(index);
      for (int i = 0; i < kOperands; ++i) offsets.of[i] += coordinate * stride[axis].of[i];
      index = rest;
    }
    for (int i = 0; i < kOperands; ++i) offsets.of[i] += index * stride[rank - 1].of[i];
    return offsets;
  }

  int count = 1, rank = 0;
  Divisor size[kMostAxes];  // fastest first
  Offsets stride[kMostAxes] = {};
};

// How many of the walk's first elements can go in packs. The first tensor is the output.
int elementsInPacks(const Walk& walk, std::initializer_list<const Tensor*> tensors);

// The threads that share a row. The members are `spacing` threads apart, and those between them work on the
// next rows: that keeps accesses together when it is the rows, not a row's elements, that are neighbours.
struct Team {
  int sizeLog = 0, spacingLog = 0;

  constexpr int size() const { return 1 << sizeLog; }
  constexpr int spacing() const { return 1 << spacingLog; }
  constexpr int blockThreads() const {
    return size() * spacing() > kBlockThreads ? size() * spacing() : kBlockThreads;
  }
};

// Enough to fill a cache line, for values of this size or the packs that they sum.
constexpr int widestSpacing(int valueBytes) { return valueBytes >= kPackBytes ? 128 / kPackBytes : 32; }

// What a thread loads at once: an element, or a pack of them from one row or from neighbouring rows.
enum class Lanes { One, AlongRow, AcrossRows };

struct RowPlan {
  Lanes lanes;
  AxisView view;  // in packs
  int rows, columns;
  Team team;
  int splits;  // blocks that share a row
};

// The packs that a thread of softmax keeps in registers. A longer row is read twice.
constexpr int heldPacks(Lanes lanes) { return lanes == Lanes::One ? 8 : 4; }

// A row runs along the view's axis.
RowPlan planSoftmax(AxisView view, int elementBytes, bool aligned, int multiprocessors);
// A row is everything at one place on the view's axis.
RowPlan planChannels(AxisView view, int elementBytes, bool aligned, int multiprocessors);
// A thread gets at least `each` columns.
RowPlan planReduction(int rows, int columns, bool rowsAreNeighbours, int multiprocessors, int each = 16);
// Adds up `splits` partial sums of each row.
RowPlan planTotals(int rows, int splits);

// A thread of pooling takes several channels at one position.
struct PoolingPlan {
  PoolingProblem problem;  // the same, with axes merged
  bool packs;              // the channels of every operand are one access
  bool channelsFastest;    // neighbouring threads take neighbouring channels, not positions
  // A kernel's loads cover a square of this side at once: the taps of a window, or the windows over an input.
  // 0 chooses the kernel with loops.
  int forwardTile, backwardTile;
  Team team;  // shares the rows of a window, in the forward kernel with loops
};

PoolingPlan planPooling(const PoolingProblem& problem, int multiprocessors);

// How many parts to cut a convolution's sums into, when the output's `tiles` alone would leave a device idle.
int planConvolutionSplits(int64_t tiles, int terms, int multiprocessors);

}  // namespace heddle::dnn

// The kernel for GPUs and types that Hopper's does not serve. A block takes one tile. Its threads fetch a
// slab of each operand into registers while they multiply the previous one from shared memory.
//
// A `Patch` is one thread's part of the tile, and the arithmetic on it:
//
//   kType, Number                      of the operands, and of a sum
//   kRows, kColumns, kDepth            of the tile and a slab
//   kThreads, kResident, kPadding      the block, how many share a multiprocessor, and slack in a shared row
//   kSteps, read(), multiply()         each step of a slab is read while the one before it is multiplied
//   kRefillStep                        after which the next slab goes to shared memory
//   sums, rowAt(), columnAt()          columns come in runs of 16 bytes, and so do rows
//
// A `Feed` brings the slabs: fetch() to registers, then store() to shared memory. Its `Sources` describe the
// operands.
#pragma once

#include "tiles/engines.h"
#include "tiles/staged_slab.h"

namespace heddle::tiles::staged {

struct Arguments {
  Output output;
  int rows, columns, depthInSplit;
  Divisor splits, tilesInBand;
  int tilesDown;
  bool storesVectors, storesPlainly, storesDownColumns;
};

constexpr int kBandTiles = 8;  // blocks go down a band of tiles, then across

// Keeps the compiler from putting off the arithmetic until after the next slab's stores.
template <class Number, int kDown, int kAcross>
__device__ void keepHere(Number (&sums)[kDown][kAcross]) {
#pragma unroll
  for (int i = 0; i < kDown * kAcross; ++i) {
    Number& sum = sums[i / kAcross][i % kAcross];
    if constexpr (sizeof sum == 4) asm volatile("" : "+f"(sum));
    if constexpr (sizeof sum == 8) asm volatile("" : "+d"(sum));
  }
}

template <Windows::Role kRole, class Patch>
__device__ __forceinline__ void write(const Patch& patch, const Arguments& a, int batch, int firstRow,
                                      int firstColumn) {
  using Number = typename Patch::Number;
  constexpr int kDown = Patch::kDown, kAcross = Patch::kAcross, kWidth = Vector<Number>::kCount;
  int rows = a.rows, columns = a.columns;
  Scaling<Number> scaling(a.output);
  // Scaling comes first: storing a sum as it is would pin it to a register in the same bank as its factors.
  auto scaled = [&patch, scaling](int i, int j) {
    Vector<Number> run;
#pragma unroll
    for (int n = 0; n < kWidth; ++n) run.at[n] = scaling(patch.sums[i][j + n]);
    return run;
  };
  if (a.storesPlainly) {
    const Layout& layout = a.output.result.layout;
    Number* first = static_cast<Number*>(a.output.result.data) + batch * layout.batchStride + firstColumn;
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      int row = firstRow + patch.rowAt(i);
#pragma unroll
      for (int j = 0; j < kAcross; j += kWidth) {
        if (row < rows && firstColumn + patch.columnAt(j) < columns) {
          *reinterpret_cast<Vector<Number>*>(first + row * layout.outerStride + patch.columnAt(j)) =
              scaled(i, j);
        }
      }
    }
    return;
  }
  // A copy in local memory lets the loop over rows stay rolled.
  Vector<Number> runs[kDown][kAcross / kWidth];
  bool downColumns = kRole == Windows::Role::Rows && a.storesDownColumns;
#pragma unroll
  for (int i = 0; i < kDown; ++i) {
#pragma unroll
    for (int j = 0; j < kAcross; j += kWidth) {
      Vector<Number> run = scaled(i, j);
#pragma unroll
      for (int n = 0; n < kWidth && downColumns; ++n)
        run.at[n] = scaling(patch.sums[i - i % kWidth + n][j + i % kWidth]);
      runs[i][j / kWidth] = run;
    }
  }
  scaling.alpha = 1;
#pragma clang loop unroll(disable)
  for (int i = 0; i < kDown && firstRow + patch.rowAt(i) < rows; ++i) {
    int turned = downColumns ? i % kWidth : 0, row = firstRow + patch.rowAt(i) - turned;
    if (kRole == Windows::Role::Depth && isPadding(a.output.result.layout, row)) continue;
    RowWriter<Number> writer(a.output, scaling, batch, row);
#pragma unroll
    for (int j = 0; j < kAcross; j += kWidth) {
      writer.write(firstColumn + patch.columnAt(j) + turned, columns, runs[i][j / kWidth],
                   a.storesVectors || downColumns);
    }
  }
}

template <class Patch>
constexpr int kLeftSlab = SlabShare<Patch, Patch::kRows>::kSlab;
template <class Patch>
constexpr int kStage = kLeftSlab<Patch> + SlabShare<Patch, Patch::kColumns>::kSlab;

template <class Feed>
struct FedArguments : Arguments {
  typename Feed::Sources sources;
};

template <class Patch, class Feed>
__global__ __launch_bounds__(Patch::kThreads, Patch::kResident) void multiplyTile(
    const __grid_constant__ FedArguments<Feed> a) {
  extern __shared__ int4 memory[];
  auto* stages = reinterpret_cast<typename Patch::Number*>(memory);
  auto [band, inBand] = a.tilesInBand.divide(blockIdx.x);
  int bandTiles = min(kBandTiles, a.tilesDown - band * kBandTiles);
  int row = (band * kBandTiles + inBand % bandTiles) * Patch::kRows,
      column = inBand / bandTiles * Patch::kColumns;
  auto [batch, split] = a.splits.divide(blockIdx.y);
  int depth = split * a.depthInSplit, end = min(depth + a.depthInSplit, a.sources.words());
  followPreviousKernel();

  Feed feed(a.sources, {batch, row, column, depth, end});
  int stage = 0;
  auto refill = [&] __attribute__((always_inline)) {
    auto* slabs = stages + (stage ^ kStage<Patch>);
    feed.store(slabs, slabs + kLeftSlab<Patch>, depth);
    depth += Patch::kDepth;
    feed.fetch(depth);
  };

  Patch patch;
  feed.fetch(depth);
  refill();
  __syncthreads();
#pragma clang loop unroll(disable)
  do {
    stage ^= kStage<Patch>;
#pragma unroll
    for (int step = 0; step < Patch::kSteps; ++step) {
      patch.read(stages + stage, stages + stage + kLeftSlab<Patch>, step);
      patch.multiply(step + 1);
      if (step != Patch::kRefillStep) continue;
      keepHere(patch.sums);
      refill();
    }
    // The barrier ends a basic block, so that the compiler leaves work behind it to cover the first reads.
    __syncthreads();
  } while (depth - Patch::kDepth < end);
  patch.multiply(1);
  write<Feed::kRole>(patch, a, blockIdx.y, row, column);
}

template <class Patch, class Feed>
void launchTiles(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  int down = ceilDivide(product.rows, Patch::kRows), across = ceilDivide(product.columns, Patch::kColumns);
  Arguments arguments{
      .output = output,
      .rows = product.rows,
      .columns = product.columns,
      .depthInSplit = ceilDivide(slabCount(plan.engine, product), plan.splits) * kStagedSlabWords,
      .splits = Divisor(plan.splits),
      .tilesInBand = Divisor(kBandTiles * across),
      .tilesDown = down,
      .storesVectors = takesVectors(output, product.columns),
      .storesDownColumns = takesVectorsDownColumns(output)};
  arguments.storesPlainly = arguments.storesVectors && !output.beta.pointer && output.beta.value == 0 &&
                            output.result.layout.isMatrix() && bytesOf(output.result.type) >= 4;
  FedArguments<Feed> fed{arguments, typename Feed::Sources(product)};
  queue.launch(reinterpret_cast<const void*>(multiplyTile<Patch, Feed>),
               {.grid = dim3(down * across, product.batches * plan.splits),
                .block = Patch::kThreads,
                .sharedBytes = 2 * kStage<Patch> * sizeof(typename Patch::Number)},
               &fed);
}

}  // namespace heddle::tiles::staged

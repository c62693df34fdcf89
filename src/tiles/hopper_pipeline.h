// What the producers and consumers of the Hopper kernel agree on: the order of tiles, and the ring of stages.
#pragma once

#include "tiles/hopper_arguments.h"
#include "tiles/hopper_instructions.h"

namespace heddle::tiles::hopper {

// A block's place in its cluster. Ranks count down the rows first.
struct Seat {
  int row, column;

  __device__ explicit Seat(const Arguments& arguments) {
    int rank = blockIdx.x & (arguments.clusterRows * arguments.clusterColumns - 1);
    row = rank & (arguments.clusterRows - 1);
    column = rank >> (arguments.clusterRows - 1);
  }
};

struct Tile {
  int row, column, batch, outputBatch, firstSlab, slabs;
};

template <int kColumns, class Visit>
__device__ void forEachTile(const Arguments& arguments, Visit visit) {
  int clusterShift = arguments.clusterRows + arguments.clusterColumns - 2;
  Seat seat(arguments);
  for (int item = blockIdx.x >> clusterShift; item < arguments.items; item += gridDim.x >> clusterShift) {
    auto [outputBatch, inSplit] = arguments.itemsInSplit.divide(item);
    auto [batch, split] = arguments.splits.divide(outputBatch);
    auto [band, inBand] = arguments.itemsInBand.divide(inSplit);
    auto [column, row] = band == arguments.lastBand ? arguments.lastBandRows.divide(inBand)
                                                    : arguments.bandRows.divide(inBand);
    int firstSlab = split * arguments.slabsInSplit;
    visit(Tile{
        .row = ((band * arguments.bandRows.value() + row) * arguments.clusterRows + seat.row) * kTileRows,
        .column = (column * arguments.clusterColumns + seat.column) * kColumns,
        .batch = batch,
        .outputBatch = outputBatch,
        .firstSlab = firstSlab,
        .slabs = min(arguments.slabsInSplit, arguments.slabs - firstSlab)});
  }
}

// One role's place in the ring. Shared memory holds the barriers, the stages, then the consumers' boxes.
template <int kColumns>
class Ring {
 public:
  static constexpr int kLeftBytes = kTileRows * kSlabBytes, kRightBytes = kColumns * kSlabBytes;

  __device__ Ring(uint32_t memory, int stages)
      : barriers_(memory), tiles_(roundUp<uint32_t>(memory + kBarrierBytes, kAlignment)), stages_(stages) {}

  __device__ Barrier full() const { return full(stage_); }
  __device__ Barrier empty() const { return empty(stage_); }
  __device__ Barrier full(int stage) const { return {barriers_ + 16 * stage}; }
  __device__ Barrier empty(int stage) const { return {barriers_ + 16 * stage + 8}; }

  __device__ void awaitFull() const { full().wait(lap_); }
  __device__ void awaitEmpty() const { empty().wait(lap_ ^ 1); }

  __device__ uint32_t left() const { return tiles_ + stage_ * (kLeftBytes + kRightBytes); }
  __device__ uint32_t right() const { return left() + kLeftBytes; }
  __device__ uint32_t end() const { return tiles_ + stages_ * (kLeftBytes + kRightBytes); }

  __device__ void advance() {
    if (++stage_ == stages_) {
      stage_ = 0;
      lap_ ^= 1;
    }
  }

 private:
  uint32_t barriers_, tiles_;
  int stages_, stage_ = 0;
  uint32_t lap_ = 0;
};

}  // namespace heddle::tiles::hopper

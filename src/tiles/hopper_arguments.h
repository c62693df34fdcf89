// What the host tells the Hopper kernel.
#pragma once

#include <cuda.h>

#include "tiles/plan.h"

namespace heddle::tiles::hopper {

constexpr int kTileRows = kHopperTileRows, kSlabBytes = kHopperSlabBytes;
constexpr int kThreads = 384, kConsumerWarps = 8;
constexpr int kBoxRows = 16, kBoxColumns = 64, kBoxBytes = 2048;  // of 16-bit results; floats take two
constexpr int kBarrierBytes = 256, kAlignment = 1024;

struct Source {
  CUtensorMap map;
  PlaneChoice plane;
  int linesPerBatch, depthPerBatch;
  int lines;        // that are copied: fewer than a tile has if the operand is that thin
  bool transposed;  // its lines are contiguous, and it is copied in chunks 128 bytes wide
};

struct Arguments {
  Source left, right;
  CUtensorMap resultMap;
  bool storesBoxes, storesPairs;
  bool storesPixels;  // the boxes' rows are an image's pixels, which are not evenly spaced
  int stages, boxes;

  Type type;
  int rows, columns;
  Divisor slabsInPass, passesAcross;
  int slabs, slabsInSplit;

  // Clusters take items in turn: down a band of rows, across the columns, then by split and batch.
  int clusterRows, clusterColumns, items;
  Divisor itemsInSplit, splits, itemsInBand, bandRows, lastBandRows;
  int lastBand;

  Windows windows;
  Divisor positionsAcross, positionsDown, channels, tapsAcross;
  int depth;

  Output output;  // each split is a batch of its own
};

// For tiles of 64, 128, 192 or 256 columns. Each is in a file of its own, so that a GPU's driver compiles
// only those that a program uses.
template <int kColumns>
const void* kernel();

}  // namespace heddle::tiles::hopper

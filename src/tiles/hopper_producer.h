// One thread that keeps the ring filled with one operand.
#pragma once

#include "tiles/hopper_pipeline.h"

namespace heddle::tiles::hopper {

template <int kColumns>
class Producer {
 public:
  __device__ Producer(const Arguments& arguments, Ring<kColumns> ring, bool isLeft)
      : arguments_(arguments),
        source_(isLeft ? arguments.left : arguments.right),
        ring_(ring),
        isLeft_(isLeft),
        lines_(source_.lines),
        slabDepth_(arguments.type == Type::Tf32 ? 32 : 64) {
    Seat seat(arguments);
    int share = isLeft ? seat.column : seat.row;
    bool shared = (isLeft ? arguments.clusterColumns : arguments.clusterRows) == 2;
    int sharers = isLeft ? (1 | 1 << arguments.clusterRows) << seat.row : 3 << 2 * seat.column;
    blocks_ = shared ? sharers : 0;
    skipped_ = share * (source_.transposed ? slabDepth_ : lines_) / 2;
  }

  __device__ void run() {
    forEachTile<kColumns>(arguments_, [&](const Tile& tile) {
      Windows::Role role = isLeft_ ? arguments_.windows.role : Windows::Role::None;
      if (role == Windows::Role::Rows) {
        copyWindowsAsRows(tile);
      } else if (role == Windows::Role::Depth) {
        arguments_.type == Type::Tf32 ? copyWindowsAsDepth<32>(tile) : copyWindowsAsDepth<64>(tile);
      } else {
        copyMatrix(tile);
      }
    });
  }

 private:
  struct Slab {
    int depth, passX, passY;
  };

  template <class Copy>
  __device__ void forEachSlab(const Tile& tile, Copy copy) {
    auto [pass, first] = arguments_.slabsInPass.divide(tile.firstSlab);
    auto [passY, passX] = arguments_.passesAcross.divide(pass);
    Slab slab{first * slabDepth_, passX, passY};
#pragma unroll 1
    for (int left = tile.slabs; left > 0; --left) {
      ring_.awaitEmpty();
      ring_.full().arriveExpecting(lines_ * kSlabBytes);
      copy(Destination{(isLeft_ ? ring_.left() : ring_.right()) + skipped_ * kSlabBytes, ring_.full(),
                       blocks_},
           slab);
      ring_.advance();
      slab.depth += slabDepth_;
      if (slab.depth >= arguments_.depth) {
        slab.depth = 0;
        if (++slab.passX == arguments_.passesAcross.value()) slab = {0, 0, slab.passY + 1};
      }
    }
  }

  __device__ void copyMatrix(const Tile& tile) {
    PlaneChoice choice = source_.plane;
    int line = (isLeft_ ? tile.row : tile.column) + tile.batch * source_.linesPerBatch;
    int firstDepth = tile.batch * source_.depthPerBatch,
        firstPlane = choice.first + tile.batch * choice.perBatch;
    bool transposed = source_.transposed;
    forEachSlab(tile, [&](Destination to, Slab slab) {
      int plane = firstPlane + slab.passY * choice.perY + slab.passX * choice.perX;
      if (!transposed) return loadBox(to, source_.map, firstDepth + slab.depth, line + skipped_, plane);
#pragma unroll 1
      for (int chunk = 0; chunk < lines_; chunk += slabDepth_) {
        loadBox({to.address + chunk * kSlabBytes, to.barrier, to.blocks}, source_.map, line + chunk,
                firstDepth + slab.depth + skipped_, plane);
      }
    });
  }

  __device__ Pixel cornerOf(int position) const {
    const Windows& windows = arguments_.windows;
    auto [rest, x] = arguments_.positionsAcross.divide(position);
    auto [image, y] = arguments_.positionsDown.divide(rest);
    return {windows.origin.width + x * windows.stride.width,
            windows.origin.height + y * windows.stride.height, image};
  }

  __device__ void copyWindowsAsRows(const Tile& tile) {
    Pixel corner = cornerOf(tile.row + skipped_);
    Extent dilation = arguments_.windows.dilation;
    int firstChannel = tile.batch * source_.depthPerBatch;
    forEachSlab(tile, [&](Destination to, Slab slab) {
      loadWindows(to, source_.map, firstChannel + slab.depth, corner, slab.passX * dilation.width,
                  slab.passY * dilation.height);
    });
  }

  template <int kChunkRows>
  __device__ void copyWindowsAsDepth(const Tile& tile) {
    constexpr int kChunks = kTileRows / kChunkRows;
    int channels[kChunks], tapsX[kChunks], tapsY[kChunks];
#pragma unroll
    for (int i = 0; i < kChunks; ++i) {
      // Chunks past the last row repeat it, since the barrier waits for a whole slab.
      auto [tap, channel] =
          arguments_.channels.divide(min(tile.row + i * kChunkRows, arguments_.rows - kChunkRows));
      auto [y, x] = arguments_.tapsAcross.divide(tap);
      channels[i] = tile.batch * source_.depthPerBatch + channel;
      tapsX[i] = x * arguments_.windows.dilation.width;
      tapsY[i] = y * arguments_.windows.dilation.height;
    }
    forEachSlab(tile, [&](Destination to, Slab slab) {
      Pixel corner = cornerOf(slab.passX * arguments_.depth + slab.depth + skipped_);
#pragma unroll
      for (int i = 0; i < kChunks; ++i) {
        loadWindows({to.address + i * kChunkRows * kSlabBytes, to.barrier, to.blocks}, source_.map,
                    channels[i], corner, tapsX[i], tapsY[i]);
      }
    });
  }

  const Arguments& arguments_;
  const Source& source_;
  Ring<kColumns> ring_;
  bool isLeft_;
  int lines_, slabDepth_;
  int skipped_;  // the rows of each box that another block of the cluster copies
  uint16_t blocks_;
};

}  // namespace heddle::tiles::hopper

// What a CUtensorMap holds on the CPU device, and the variants of the LaneFunctions that copy in bulk.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::cpu {

// In the order of CUtensorMapDataType.
enum class TensorElement : uint8_t {
  U8,
  U16,
  U32,
  S32,
  U64,
  S64,
  F16,
  F32,
  F64,
  BF16,
  F32Ftz,
  TF32,
  TF32Ftz
};

constexpr unsigned bytesOf(TensorElement element) {
  constexpr uint8_t kBytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  return kBytes[static_cast<unsigned>(element)];
}

// Dimension zero is the contiguous one.
struct TensorMap {
  static constexpr unsigned kMaxRank = 5;
  static constexpr uint32_t kSignature = 0x70616d54;

  std::byte* address;
  uint32_t scribbled;  // libraries clear a bit here, to work around a bug of NVIDIA's driver
  uint32_t signature;
  uint64_t strides[kMaxRank - 1];  // in bytes, from dimension one
  uint64_t extents[kMaxRank];
  uint16_t box[kMaxRank];      // for im2col: channels, then pixels
  int16_t lower[3], upper[3];  // for im2col: the corners, from the image's own
  uint8_t steps[kMaxRank];
  uint8_t rank;
  TensorElement element;
  uint8_t interleave;  // none, 16 or 32 bytes
  uint8_t swizzle;     // none, 32, 64 or 128 bytes
  bool fillsNan;
  bool im2col;
};
static_assert(sizeof(TensorMap) == 128);

// Swizzling exchanges the 16-byte pieces of a row according to the row's address, so that a column lies in
// different banks. `mode` is as in a TensorMap; a pattern may start at another row than its aligned one.
constexpr uint32_t swizzled(uint32_t address, unsigned mode, unsigned firstRow = 0) {
  return address ^ ((address / 128 - firstRow) & ((1u << mode) - 1)) * 16;
}

// Both "bulkCopy" and "tensorCopy" take the generic addresses of the destination, the source and the mbarrier
// (or null), then a mask of the cluster's blocks. The first goes on with a size. For the second, one of the
// addresses is a TensorMap's; it goes on with `rank` coordinates, then the offsets of an im2col load.
struct BulkCopy {
  enum class Operation : uint8_t { Copy, Add, Min, Max, Increment, Decrement, And, Or, Xor };

  Operation operation;
  TensorElement element;  // of a reduction that has no map
  uint8_t rank;
  uint8_t toShared : 1;
  uint8_t multicast : 1;
  uint8_t im2col : 6;
};

// "replaceInTensorMap": the map's generic address, a dimension, and a 64-bit value.
enum class TensorMapField : uint32_t {
  Address,
  Rank,
  Box,
  Extent,
  Stride,
  Step,
  Element,
  Interleave,
  Swizzle,
  Fill
};

}  // namespace heddle::cpu

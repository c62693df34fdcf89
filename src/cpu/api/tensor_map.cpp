#include "cpu/abi/tensor_map.h"

#include <cstring>

#include "cpu/api/entry.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

// The arguments that both kinds of map take.
struct TensorDescription {
  CUtensorMapDataType type;
  cuuint32_t rank;
  void* address;
  const cuuint64_t *extents, *strides;
  const cuuint32_t* steps;
  CUtensorMapInterleave interleave;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion promotion;
  CUtensorMapFloatOOBfill fill;
};

unsigned alignmentOf(const TensorMap& map) {
  return map.interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
}

void setTensorAddress(TensorMap& map, void* address) {
  requireValue(reinterpret_cast<uintptr_t>(address) % alignmentOf(map) == 0,
               "the tensor's address {} is not a multiple of {}", address, alignmentOf(map));
  map.address = static_cast<std::byte*>(address);
}

TensorMap describeTensor(const TensorDescription& tensor, unsigned leastRank) {
  requireAtMost(tensor.type, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ, "data type for compute capability 9.0");
  requireAtMost(tensor.swizzle, CU_TENSOR_MAP_SWIZZLE_128B, "swizzle for compute capability 9.0");
  requireAtMost(tensor.interleave, CU_TENSOR_MAP_INTERLEAVE_32B, "interleave");
  requireAtMost(tensor.promotion, CU_TENSOR_MAP_L2_PROMOTION_L2_256B, "L2 promotion");
  requireAtMost(tensor.fill, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA, "fill");
  if (tensor.interleave) leastRank = 3;
  requireValue(tensor.rank >= leastRank && tensor.rank <= TensorMap::kMaxRank,
               "the rank is {}, but must be from {} to {}", tensor.rank, leastRank, TensorMap::kMaxRank);
  requireValue(!tensor.fill || tensor.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
               "integers cannot be filled with NaN");
  requireValue(
      tensor.interleave != CU_TENSOR_MAP_INTERLEAVE_32B || tensor.swizzle == CU_TENSOR_MAP_SWIZZLE_32B,
      "an interleave of 32 bytes needs a swizzle of 32 bytes");
  TensorMap map{.signature = TensorMap::kSignature,
                .box = {1, 1, 1, 1, 1},
                .steps = {1, 1, 1, 1, 1},
                .rank = static_cast<uint8_t>(tensor.rank),
                .element = static_cast<TensorElement>(tensor.type),
                .interleave = static_cast<uint8_t>(tensor.interleave),
                .swizzle = static_cast<uint8_t>(tensor.swizzle),
                .fillsNan = tensor.fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE};
  setTensorAddress(map, tensor.address);
  for (unsigned axis = 0; axis < map.rank; ++axis) {
    uint64_t extent = map.extents[axis] = listAt(tensor.extents, map.rank)[axis];
    requireValue(extent > 0 && extent <= 1ull << 32,
                 "dimension {} has {} elements, but must have from 1 to 2^32", axis, extent);
    uint32_t step = listAt(tensor.steps, map.rank)[axis];
    requireValue(step > 0 && step <= 8, "element stride {} is {}, but must be from 1 to 8", axis, step);
    map.steps[axis] = step;
    if (axis == 0) continue;
    uint64_t stride = map.strides[axis - 1] = listAt(tensor.strides, map.rank - 1)[axis - 1];
    requireValue(stride % alignmentOf(map) == 0 && stride < 1ull << 40,
                 "dimension {} has a stride of {} bytes, which must be a multiple of {} below 2^40", axis,
                 stride, alignmentOf(map));
  }
  return map;
}

void setBox(TensorMap& map, unsigned index, uint32_t size, uint32_t most, const char* noun) {
  requireValue(size > 0 && size <= most, "{} is {}, but must be from 1 to {}", noun, size, most);
  map.box[index] = size;
}

void storeTensorMap(CUtensorMap* out, const TensorMap& map) {
  requireValue(reinterpret_cast<uintptr_t>(out) % 64 == 0, "the CUtensorMap is not aligned to 64 bytes");
  unsigned rowBytes = map.box[0] * bytesOf(map.element), span = 16 << map.swizzle;
  requireValue(rowBytes % 16 == 0, "the box's rows have {} bytes, which is not a multiple of 16", rowBytes);
  requireValue(!map.swizzle || map.interleave || rowBytes <= span,
               "the box's rows have {} bytes, more than the swizzle's {}", rowBytes, span);
  std::memcpy(&at(out), &map, sizeof map);
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* out, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* extents, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* elementStrides, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
  return entry([&] {
    TensorMap map = describeTensor(
        {type, rank, address, extents, strides, elementStrides, interleave, swizzle, promotion, fill}, 1);
    for (unsigned axis = 0; axis < rank; ++axis)
      setBox(map, axis, listAt(box, rank)[axis], 256, "a dimension of the box");
    storeTensorMap(out, map);
  });
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap* out, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                 const cuuint64_t* extents, const cuuint64_t* strides, const int* lowerCorner,
                                 const int* upperCorner, cuuint32_t channelsPerPixel,
                                 cuuint32_t pixelsPerColumn, const cuuint32_t* elementStrides,
                                 CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                 CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  return entry([&] {
    TensorMap map = describeTensor(
        {type, rank, address, extents, strides, elementStrides, interleave, swizzle, promotion, fill}, 3);
    map.im2col = true;
    setBox(map, 0, channelsPerPixel, 256, "the number of channels");
    setBox(map, 1, pixelsPerColumn, 1024, "the number of pixels");
    // The axes share sixteen bits.
    int limit = 1 << (16 / (rank - 2) - 1);
    for (unsigned axis = 0; axis < rank - 2; ++axis) {
      int lower = listAt(lowerCorner, rank - 2)[axis], upper = listAt(upperCorner, rank - 2)[axis];
      requireValue(std::min(lower, upper) >= -limit && std::max(lower, upper) < limit,
                   "the corners are {} and {}, but must be from {} to {}", lower, upper, -limit, limit - 1);
      requireValue(static_cast<int64_t>(map.extents[axis + 1]) + upper > lower,
                   "the corners {} and {} leave no pixel between them", lower, upper);
      map.lower[axis] = static_cast<int16_t>(lower);
      map.upper[axis] = static_cast<int16_t>(upper);
    }
    storeTensorMap(out, map);
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* out, void* address) {
  return entry([&] {
    TensorMap map;
    std::memcpy(&map, &at(out), sizeof map);
    requireValue(map.signature == TensorMap::kSignature, "the tensor map has not been encoded");
    setTensorAddress(map, address);
    storeTensorMap(out, map);
  });
}

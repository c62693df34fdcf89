// Turns a product and its plan into the Hopper kernel's arguments.
#include <algorithm>

#include "library/device.h"
#include "library/failure.h"
#include "tiles/engines.h"
#include "tiles/hopper_arguments.h"
#include "tiles/repack.h"

namespace heddle::tiles {
namespace {

using namespace hopper;

using library::check;

// Copies of tf32 round it, where the tensor cores would cut it short.
CUtensorMapDataType mapType(Type type) {
  if (type == Type::Tf32) return CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
  return type == Type::Float ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CU_TENSOR_MAP_DATA_TYPE_UINT16;
}

// A map wants a valid stride even where there is nothing to step over.
cuuint64_t strideBytes(int64_t stride, int count, Type type) {
  return count == 1 ? 16 : stride * bytesOf(type);
}

// Boxes of 128 bytes along the matrices' depth, by `boxLines`.
CUtensorMap mapMatrices(const Matrices& matrices, Type type, int boxLines) {
  cuuint64_t sizes[] = {cuuint64_t(matrices.depth), cuuint64_t(matrices.lines), cuuint64_t(matrices.planes)};
  cuuint64_t strides[] = {strideBytes(matrices.lineStride, matrices.lines, type),
                          strideBytes(matrices.planeStride, matrices.planes, type)};
  cuuint32_t box[] = {cuuint32_t(kSlabBytes / bytesOf(type)), cuuint32_t(boxLines), 1}, steps[] = {1, 1, 1};
  CUtensorMap map;
  check(cuTensorMapEncodeTiled(&map, mapType(type), 3, const_cast<void*>(matrices.data), sizes, strides, box,
                               steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
  return map;
}

// `rowStride` is from a row of an image's pixels to the next.
CUtensorMap mapWindows(const Matrices& images, int64_t rowStride, const Windows& windows, Type type,
                       int boxWindows) {
  auto [height, width] = windows.image;
  cuuint64_t sizes[] = {cuuint64_t(images.depth), cuuint64_t(width), cuuint64_t(height),
                        cuuint64_t(images.planes)};
  cuuint64_t strides[] = {strideBytes(images.lineStride, width, type), strideBytes(rowStride, height, type),
                          strideBytes(images.planeStride, images.planes, type)};
  Extent overhang = windows.overhang();
  int lower[] = {windows.origin.width, windows.origin.height}, upper[] = {overhang.width, overhang.height};
  cuuint32_t steps[] = {1, cuuint32_t(windows.stride.width), cuuint32_t(windows.stride.height), 1};
  CUtensorMap map;
  check(cuTensorMapEncodeIm2col(&map, mapType(type), 4, const_cast<void*>(images.data), sizes, strides, lower,
                                upper, kSlabBytes / bytesOf(type), boxWindows, steps,
                                CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                                CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
  return map;
}

Source sourceOf(const Operand& operand, const Windows& windows, Type type, int tileLines, int sharers) {
  const Matrices& matrices = operand.matrices;
  int depth = slabDepth(Engine::Hopper, type);
  if (windows.role != Windows::Role::None) {
    bool transposed = windows.role == Windows::Role::Depth;
    return {mapWindows(matrices, matrices.lineStride * windows.image.width, windows, type,
                       (transposed ? depth : tileLines) / sharers),
            {},
            0,
            operand.depthPerBatch,
            tileLines,
            transposed};
  }
  // Filling a box with zeros is slower than copying. Lines left as they were reach no element that is stored.
  bool transposed = !isAligned(matrices, type, Along::Depth);
  int lines =
      matrices.lines < tileLines ? roundUp(matrices.lines, transposed ? depth : 8 * sharers) : tileLines;
  return {transposed ? mapMatrices(matrices.transposed(), type, depth / sharers)
                     : mapMatrices(matrices, type, lines / sharers),
          operand.plane,
          operand.linesPerBatch,
          operand.depthPerBatch,
          lines,
          transposed};
}

void describeResult(Arguments& arguments, int batches) {
  const Tensor& result = arguments.output.result;
  const Layout& layout = result.layout;
  int bytes = bytesOf(result.type);
  arguments.storesPairs = arguments.columns % 2 == 0 && hasAlignedRows(result, 2 * bytes);
  Matrices rows{result.data,        arguments.rows,      arguments.columns,  batches,
                layout.outerStride, layout.columnStride, layout.batchStride, layout.listed};
  arguments.storesBoxes =
      layout.isMatrix() && arguments.columns * bytes % 16 == 0 && isAligned(rows, result.type, Along::Depth);
  if (arguments.storesBoxes) arguments.resultMap = mapMatrices(rows, result.type, kBoxRows);

  // A phase of a strided convolution's data gradient. Its batches are groups, whose boxes must not overlap.
  arguments.storesPixels =
      !layout.isMatrix() && arguments.windows.role != Windows::Role::Depth &&
      (batches == 1 || (arguments.columns == kBoxColumns && layout.batchStride == kBoxColumns)) &&
      arguments.columns * bytes % 16 == 0 && hasAlignedRows(result, 16) &&
      std::min({layout.outerStride, layout.middleStride, layout.innerStride}) > 0;
  if (!arguments.storesPixels) return;
  Extent image{layout.middle.value(), layout.inner.value()};
  int pixels = image.height * image.width;
  Matrices images{result.data,        pixels, arguments.columns * batches, arguments.rows / pixels,
                  layout.innerStride, 1,      layout.outerStride};
  arguments.resultMap =
      mapWindows(images, layout.middleStride, {.image = image, .positions = image}, result.type, kBoxRows);
  arguments.storesBoxes = true;
}

// The tiles in flight form a patch that is nearly square, which needs the least of the operands in the cache.
void orderTiles(Arguments& arguments, const Product& product, const Plan& plan) {
  int down = ceilDivide(product.rows, kTileRows * plan.clusterRows);
  int across = ceilDivide(product.columns, plan.tileColumns * plan.clusterColumns);
  int bandRows = std::min(down, 16 / plan.clusterRows);
  arguments.clusterRows = plan.clusterRows;
  arguments.clusterColumns = plan.clusterColumns;
  arguments.items = down * across * plan.splits * product.batches;
  arguments.itemsInSplit = Divisor(down * across);
  arguments.splits = Divisor(plan.splits);
  arguments.itemsInBand = Divisor(bandRows * across);
  arguments.bandRows = Divisor(bandRows);
  arguments.lastBand = (down - 1) / bandRows;
  arguments.lastBandRows = Divisor(down - arguments.lastBand * bandRows);
}

}  // namespace

void launchHopper(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  if (queue.isRehearsal()) return;

  int slabs = slabCount(plan.engine, product), depthOfSlab = slabDepth(plan.engine, product.type);
  int channels = product.left.depthPerBatch ? product.left.depthPerBatch : product.left.matrices.depth;
  Arguments arguments{
      .left = sourceOf(product.left, product.windows, product.type, kTileRows, plan.clusterColumns),
      .right = sourceOf(product.right, {}, product.type, plan.tileColumns, plan.clusterRows),
      .type = product.type,
      .rows = product.rows,
      .columns = product.columns,
      .slabsInPass = Divisor(ceilDivide(product.depth, depthOfSlab)),
      .passesAcross = Divisor(product.passes.width),
      .slabs = slabs,
      .slabsInSplit = ceilDivide(slabs, plan.splits),
      .windows = product.windows,
      .positionsAcross = Divisor(product.windows.positions.width),
      .positionsDown = Divisor(product.windows.positions.height),
      .channels = Divisor(roundUp(channels, depthOfSlab)),
      .tapsAcross = Divisor(product.windows.taps.width),
      .depth = product.depth,
      .output = output};
  describeResult(arguments, product.batches * plan.splits);
  orderTiles(arguments, product, plan);

  arguments.boxes = plan.tileColumns == 192 ? 4 : 2;  // what the stages leave room for
  int boxBytes = arguments.storesBoxes ? kConsumerWarps * arguments.boxes * kBoxBytes : 0;
  int stageBytes = (kTileRows + plan.tileColumns) * kSlabBytes;
  int sharedBytes = library::deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  arguments.stages = (sharedBytes - kBarrierBytes - kAlignment - boxBytes) / stageBytes;

  int clusterBlocks = plan.clusterRows * plan.clusterColumns;
  int clusters = std::clamp(queue.gpu().multiprocessors / clusterBlocks, 1, arguments.items);
  constexpr const void* (*kKernels[])() = {kernel<64>, kernel<128>, kernel<192>, kernel<256>};
  queue.launch(kKernels[plan.tileColumns / 64 - 1](),
               {.grid = dim3(clusters * clusterBlocks),
                .block = kThreads,
                .sharedBytes = static_cast<size_t>(sharedBytes),
                .clusterBlocks = static_cast<unsigned>(clusterBlocks)},
               &arguments);
}

}  // namespace heddle::tiles

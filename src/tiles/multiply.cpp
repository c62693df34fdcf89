#include "tiles/multiply.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <utility>

#include "library/failure.h"
#include "tiles/engines.h"
#include "tiles/repack.h"
#include "tiles/splits.h"

namespace heddle::tiles {
namespace {

Along closestDirection(const Matrices& matrices) {
  return matrices.lineStride == 1 && matrices.depthStride != 1 ? Along::Lines : Along::Depth;
}

void transpose(Product& product) {
  std::swap(product.rows, product.columns);
  std::swap(product.left, product.right);
  for (Tensor* tensor : {&product.output.result, &product.output.addend, &product.output.bias}) {
    std::swap(tensor->layout.outerStride, tensor->layout.columnStride);
  }
}

// The tensor cores take tf32 from the right only along its depth. Otherwise it is best that rows of the
// result be contiguous.
bool prefersTranspose(const Product& product, Engine engine) {
  const Layout& result = product.output.result.layout;
  if (product.hasWindows() || !result.isMatrix()) return false;
  if (engine == Engine::Hopper && product.type == Type::Tf32) {
    auto copied = [](const Matrices& right) {
      return isAligned(right, Type::Tf32, Along::Depth) ? 0 : int64_t{right.lines} * right.planes;
    };
    int64_t kept = copied(product.right.matrices), swapped = copied(product.left.matrices);
    if (kept != swapped) return swapped < kept;
  }
  return result.columnStride != 1 && result.outerStride == 1;
}

// The limits of the fields of a tensor map and its instruction.
bool fitsTensorMap(const Windows& windows) {
  Extent overhang = windows.overhang();
  return std::ranges::all_of(std::initializer_list<int>{windows.origin.height, windows.origin.width,
                                                        overhang.height, overhang.width},
                             [](int corner) { return corner >= -128 && corner < 128; }) &&
         std::max(windows.stride.height, windows.stride.width) <= 8 &&
         (windows.taps.height - 1) * windows.dilation.height < 256 &&
         (windows.taps.width - 1) * windows.dilation.width < 256;
}

// The staged kernel counts elements in an int, also in a copy whose depth is padded.
bool fitsStagedWindows(const Product& product) {
  auto fits = [&](const Matrices& matrices) {
    return int64_t{matrices.lines} * matrices.planes * roundUp<int64_t>(matrices.depth, 64) < INT_MAX / 2;
  };
  return fits(product.left.matrices) && fits(product.right.matrices) &&
         int64_t{product.passes.height} * product.passes.width * stagedPassPitch(product) < INT_MAX / 2;
}

}  // namespace

bool hasAlignedRows(const Tensor& tensor, int bytes) {
  const Layout& layout = tensor.layout;
  int64_t strides = layout.outerStride | layout.middleStride | layout.innerStride | layout.batchStride;
  return layout.columnStride == 1 && !layout.listed &&
         (reinterpret_cast<uintptr_t>(tensor.data) | strides * bytesOf(tensor.type)) % bytes == 0;
}

bool takesVectors(const Output& output, int columns) {
  int count = output.result.type == Type::Double ? 2 : 4, bytes = count * bytesOf(output.result.type);
  return columns % count == 0 && !output.bias.data && output.activation == Activation::None &&
         hasAlignedRows(output.result, bytes) &&
         (!output.addend.data || hasAlignedRows(output.addend, bytes));
}

bool takesVectorsDownColumns(const Output& output) {
  // The same question, of a tensor whose columns are the pixels of an image.
  Output turned = output;
  for (Tensor* tensor : {&turned.result, &turned.addend}) {
    Layout& layout = tensor->layout;
    if (layout.isMatrix() || layout.middleStride != layout.inner.value() * layout.innerStride) return false;
    layout.middleStride = std::exchange(layout.columnStride, std::exchange(layout.innerStride, 0));
  }
  return takesVectors(turned, turned.result.layout.middle.value() * turned.result.layout.inner.value());
}

bool canMultiply(const Product& product, const Gpu& gpu) {
  // Kernels count tiles, and bytes from one column to the next, in an int.
  constexpr int64_t kLimit = 1 << 28;
  for (const Tensor& tensor : {product.output.result, product.output.addend}) {
    if (std::max(std::abs(tensor.layout.columnStride), std::abs(tensor.layout.outerStride)) >= kLimit)
      return false;
  }
  double tiles = 1.0 * ceilDivide(product.rows, 64) * ceilDivide(product.columns, 64) * product.batches;
  if (product.batches > 65535 || tiles >= kLimit || std::max(product.rows, product.columns) > 4 * kLimit)
    return false;
  Engine engine = engineFor(product.type, gpu);
  if (engine != Engine::Hopper && product.hasWindows() && !fitsStagedWindows(product)) return false;
  // What finishes an empty product counts its elements too.
  if (slabCount(engine, product) == 0 && int64_t{product.rows} * product.columns >= 4 * kLimit) return false;
  if (engine == Engine::Hopper) return fitsTensorMap(product.windows);
  return (engine == Engine::Mma || bytesOf(product.type) >= 4) &&
         (product.hasWindows() || product.passes.height * product.passes.width <= 1);
}

Matrices arrangedOnRight(const Product& product, Queue& queue) {
  const Matrices& matrices = product.right.matrices;
  bool needsDepth = engineFor(product.type, queue.gpu()) == Engine::Hopper
                        ? product.type == Type::Tf32
                        : bytesOf(product.type) == 2 || product.hasWindows();
  return aligned(matrices, product.type, needsDepth ? Along::Depth : closestDirection(matrices), queue);
}

Product arranged(Product product, Queue& queue) {
  Engine engine = engineFor(product.type, queue.gpu());
  if (slabCount(engine, product) == 0) return product;
  if (prefersTranspose(product, engine)) transpose(product);
  Matrices& left = product.left.matrices;
  bool needsDepth = product.hasWindows() || (engine != Engine::Hopper && bytesOf(product.type) == 2);
  bool needsAlignment = needsDepth || engine == Engine::Hopper;
  // Otherwise whole words are read wherever they lie, so a copy pays only when it is used many times.
  constexpr int kManyUses = 256;
  if (needsAlignment || product.columns >= kManyUses)
    left = aligned(left, product.type, needsDepth ? Along::Depth : closestDirection(left), queue);
  if (needsAlignment || product.rows >= kManyUses) product.right.matrices = arrangedOnRight(product, queue);
  return product;
}

void multiply(const Product& product, const Plan& plan, Queue& queue) {
  if (slabCount(plan.engine, product) == 0) return addPartialSums(product, {}, 0, queue);
  auto launch = plan.engine == Engine::Hopper ? launchHopper
                : plan.engine == Engine::Mma  ? (product.hasWindows() ? launchMmaWindows : launchMma)
                                              : (product.hasWindows() ? launchFmaWindows : launchFma);
  Output partial;
  if (plan.splits == 1 || !library::unlessOutOfMemory(
                              [&] { return partial = takePartialSums(product, plan.splits, queue), true; })) {
    Plan whole = plan;
    whole.splits = 1;
    return launch(product, whole, product.output, queue);
  }
  launch(product, plan, partial, queue);
  addPartialSums(product, partial, plan.splits, queue);
}

}  // namespace heddle::tiles

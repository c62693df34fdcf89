#include "tiles/splits.h"

#include <algorithm>

#include "tiles/engines.h"
#include "tiles/output.h"

namespace heddle::tiles {
namespace {

constexpr int kThreads = 256;

struct Arguments {
  Output output;
  Tensor partial;
  int splits, rows, columns;
  bool storesVectors;
  int runShift;  // neighbouring threads take 2^runShift rows, if it is along them that the result is
                 // contiguous
  Divisor vectorsInRow;
  Divisor taps;  // more than 1 for a filter whose taps are closer together than its channels
};

// A column of the block shares the splits of one vector.
template <class Number>
__global__ __launch_bounds__(kThreads) void addSplits(const __grid_constant__ Arguments a) {
  using Sums = Vector<Number>;
  __shared__ Sums shares[kThreads];
  int index = blockIdx.x * blockDim.x + threadIdx.x, batch = blockIdx.y;
  auto [run, vector] = a.vectorsInRow.divide(index >> a.runShift);
  int place = run << a.runShift | (index & ((1 << a.runShift) - 1));
  auto [channel, tap] = a.taps.divide(place);
  int row = tap * a.output.result.layout.inner.value() + channel, column = vector * Sums::kCount;
  bool inside = place < a.rows && !isPadding(a.output.result.layout, row);
  const Layout& layout = a.partial.layout;
  const Number* first = static_cast<const Number*>(a.partial.data) + batch * a.splits * layout.batchStride +
                        row * layout.outerStride + column;
  Sums sums{};
  auto add = [&](Sums more) {
#pragma unroll
    for (int i = 0; i < Sums::kCount; ++i) sums.at[i] += more.at[i];
  };
  followPreviousKernel();

  if (inside) {
#pragma unroll 4
    for (int split = threadIdx.y; split < a.splits; split += blockDim.y)
      add(loadVector(first + split * layout.batchStride));
  }
  if (blockDim.y > 1) {
    shares[threadIdx.y * blockDim.x + threadIdx.x] = sums;
    __syncthreads();
    if (threadIdx.y > 0) return;
    for (int share = 1; share < blockDim.y; ++share) add(shares[share * blockDim.x + threadIdx.x]);
  }
  if (inside)
    RowWriter<Number>(a.output, Scaling<Number>(a.output), batch, row)
        .write(column, a.columns, sums, a.storesVectors);
}

}  // namespace

Output takePartialSums(const Product& product, int splits, Queue& queue) {
  Type type = product.type == Type::Double ? Type::Double : Type::Float;
  int64_t pitch = roundUp(product.columns, 8);
  Layout layout = Layout::matrix(pitch, 1, product.rows * pitch);
  return {
      .result = {queue.take(layout.batchStride * product.batches * splits * bytesOf(type)), type, layout}};
}

void addPartialSums(const Product& product, const Output& partial, int splits, const Queue& queue) {
  const Layout& layout = product.output.result.layout;
  bool isDouble = product.type == Type::Double;
  bool tapsFirst =
      product.windows.role == Windows::Role::Depth && std::abs(layout.middleStride) < layout.innerStride;
  Arguments arguments{.output = product.output,
                      .partial = partial.result,
                      .splits = splits,
                      .rows = product.rows,
                      .columns = product.columns,
                      .storesVectors = takesVectors(product.output, product.columns),
                      .runShift = layout.columnStride == 1 ? 0 : 4,
                      .vectorsInRow = Divisor(ceilDivide(product.columns, isDouble ? 2 : 4)),
                      .taps = Divisor(tapsFirst ? layout.middle.value() : 1)};
  unsigned vectors = roundUp(product.rows, 1 << arguments.runShift) * arguments.vectorsInRow.value();
  unsigned sharers = std::clamp(std::bit_floor(splits / 4u), 1u, 16u), across = kThreads / sharers;
  auto* kernel = isDouble ? addSplits<double> : addSplits<float>;
  queue.launch(reinterpret_cast<const void*>(kernel),
               {dim3(ceilDivide(vectors, across), product.batches), dim3(across, sharers)}, &arguments);
}

}  // namespace heddle::tiles

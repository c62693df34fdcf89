// Writes out a convolution's windows, a row for each position of y.
#include "dnn/gpu/convolution_kernels.h"
#include "dnn/gpu/elements.h"
#include "support/rounding.h"

namespace heddle::dnn {
namespace {

// A thread has one pack of several rows, so that it works out once which taps that pack holds.
constexpr int kRowsEach = 8;

struct Unfolding {
  ConvolutionProblem problem;
  void* windows;
  int rows, rowStep;
  Divisor packs, width, height;            // of a row, and of y
  Divisor filterStride[3], filterSize[3];  // along C, H and W
};

template <class Bits>
__global__ void unfold(const __grid_constant__ Unfolding u) {
  constexpr int kWidth = kPackBytes / sizeof(Bits), kNowhere = INT_MIN / 2;
  const ConvolutionProblem& p = u.problem;
  auto [firstRow, pack] = u.packs.divide(threadIndex());
  if (firstRow >= u.rowStep) return;

  int down[kWidth], across[kWidth], offsets[kWidth];
#pragma unroll
  for (int lane = 0; lane < kWidth; ++lane) {
    int weight = pack * kWidth + lane;
    auto along = [&](int i) {
      return u.filterSize[i].divide(u.filterStride[i].divide(weight).quotient).remainder;
    };
    auto shift = [&](int i) {
      return (p.flipped ? u.filterSize[i].value() - 1 - along(i) : along(i)) * p.dilation[i] - p.padding[i];
    };
    down[lane] = shift(1);
    across[lane] = shift(2);
    offsets[lane] = along(0) * p.x.stride[kC] + down[lane] * p.x.stride[kH] + across[lane] * p.x.stride[kW];
    if (weight >= p.w.stride[kN]) down[lane] = kNowhere;
  }
#pragma unroll 2
  for (int row = firstRow; row < u.rows; row += u.rowStep) {
    auto [rest, column] = u.width.divide(row);
    auto [image, line] = u.height.divide(rest);
    int y = line * p.stride[1], x = column * p.stride[2];
    const Bits* corner = static_cast<const Bits*>(p.x.data) +
                         (image * p.x.stride[kN] + y * p.x.stride[kH] + x * p.x.stride[kW]);
    Pack<Bits, kWidth> values = 0;
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane)
      if (unsigned(y + down[lane]) < p.x.size[kH] && unsigned(x + across[lane]) < p.x.size[kW])
        values[lane] = __ldg(corner + offsets[lane]);
    static_cast<Pack<Bits, kWidth>*>(u.windows)[row * u.packs.value() + pack] = values;
  }
}

}  // namespace

void unfoldWindows(const ConvolutionProblem& p, const Volume& windows, cudaStream_t stream) {
  int bytes = bytesOf(p.type), rows = p.y.size[kN] * p.y.size[kH] * p.y.size[kW];
  Unfolding u{.problem = p,
              .windows = windows.data,
              .rows = rows,
              .rowStep = ceilDivide(rows, kRowsEach),
              .packs = Divisor(windows.stride[kW] * bytes / kPackBytes),
              .width = Divisor(p.y.size[kW]),
              .height = Divisor(p.y.size[kH])};
  for (int i = 0; Axis axis : {kC, kH, kW}) {
    u.filterStride[i] = Divisor(p.w.stride[axis]);
    u.filterSize[i++] = Divisor(p.w.size[axis]);
  }
  library::launch(bytes == 2   ? unfold<unsigned short>
                  : bytes == 4 ? unfold<unsigned>
                               : unfold<unsigned long long>,
                  threadsFor(int64_t{u.rowStep} * u.packs.value(), stream), u);
}

}  // namespace heddle::dnn

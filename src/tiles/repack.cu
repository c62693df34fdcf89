#include "tiles/repack.h"

#include <algorithm>
#include <cstdlib>

#include "tiles/output.h"

namespace heddle::tiles {
namespace {

constexpr int kSide = 64, kThreadRows = 4, kEach = kSide / kThreadRows;

struct Axis {
  int size;
  int64_t from, to;
};

// The copy is contiguous along `x`. If it `transposes`, the source is closest to that along `y`.
struct Arguments {
  const void* source;
  void* copy;
  Axis x, y, z;
  bool listed, transposes;
  Divisor tilesAcross, tilesDown;
};

template <class Bits>
__global__ __launch_bounds__(kSide* kThreadRows) void repack(const __grid_constant__ Arguments a) {
  __shared__ Bits tile[kSide][kSide + (sizeof(Bits) == 2 ? 2 : 1)];
  auto [rest, across] = a.tilesAcross.divide(blockIdx.x);
  auto [z, down] = a.tilesDown.divide(rest);
  int x = across * kSide, y = down * kSide, lane = threadIdx.x, row = threadIdx.y;
  followPreviousKernel();

  const auto* source =
      static_cast<const Bits*>(a.listed ? static_cast<const void* const*>(a.source)[z] : a.source);
  source += x * a.x.from + y * a.y.from + z * a.z.from;
  int64_t laneStep = a.transposes ? a.y.from : a.x.from, rowStep = a.transposes ? a.x.from : a.y.from;
  int lanes = a.transposes ? a.y.size - y : a.x.size - x, rows = a.transposes ? a.x.size - x : a.y.size - y;
  source += lane * laneStep + row * rowStep;
  Bits values[kEach] = {};
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (lane < lanes && row + i * kThreadRows < rows) values[i] = __ldg(source + i * kThreadRows * rowStep);
  }
  if (a.transposes) {
#pragma unroll
    for (int i = 0; i < kEach; ++i) tile[row + i * kThreadRows][lane] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kEach; ++i) values[i] = tile[lane][row + i * kThreadRows];
  }
  if (x + lane >= a.x.size) return;
  Bits* copy = static_cast<Bits*>(a.copy) + x + lane + (y + row) * a.y.to + z * a.z.to;
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (y + row + i * kThreadRows < a.y.size) copy[i * kThreadRows * a.y.to] = values[i];
  }
}

int64_t distance(const Axis& axis) { return axis.size == 1 ? INT64_MAX : std::abs(axis.from); }

}  // namespace

bool isAligned(const Matrices& matrices, Type type, Along direction) {
  int unit = 16 / bytesOf(type);
  auto startsAligned = [&](int count, int64_t stride) {
    return count == 1 || (stride > 0 && stride % unit == 0);
  };
  bool runsFit = direction == Along::Depth
                     ? matrices.depthStride == 1 && startsAligned(matrices.lines, matrices.lineStride)
                     : matrices.lineStride == 1 && startsAligned(matrices.depth, matrices.depthStride);
  return runsFit && !matrices.listed && startsAligned(matrices.planes, matrices.planeStride) &&
         reinterpret_cast<uintptr_t>(matrices.data) % 16 == 0;
}

void copyMatrices(const Matrices& from, const Matrices& to, Type type, const Queue& queue) {
  Axis x{from.depth, from.depthStride, to.depthStride}, y{from.lines, from.lineStride, to.lineStride},
      z{from.planes, from.planeStride, to.planeStride};
  if (to.depthStride != 1) std::swap(x, y);
  if (!from.listed && distance(z) < std::min(distance(x), distance(y))) std::swap(y, z);
  int across = ceilDivide(x.size, kSide), down = ceilDivide(y.size, kSide), bytes = bytesOf(type);
  Arguments arguments{from.data,
                      const_cast<void*>(to.data),
                      x,
                      y,
                      z,
                      from.listed,
                      distance(y) < distance(x),
                      Divisor(across),
                      Divisor(down)};
  auto* kernel = bytes == 2   ? repack<unsigned short>
                 : bytes == 4 ? repack<unsigned>
                              : repack<unsigned long long>;
  queue.launch(reinterpret_cast<const void*>(kernel),
               {dim3(across * down * z.size), dim3(kSide, kThreadRows)}, &arguments);
}

Matrices aligned(const Matrices& matrices, Type type, Along direction, Queue& queue) {
  if (isAligned(matrices, type, direction)) return matrices;
  if (direction == Along::Lines)
    return aligned(matrices.transposed(), type, Along::Depth, queue).transposed();

  int64_t bytes = bytesOf(type),
          pitch = roundUp<int64_t>(matrices.depth, (matrices.depth * bytes > 512 ? 128 : 16) / bytes);
  Matrices copy{.data = queue.take(pitch * matrices.lines * matrices.planes * bytes),
                .lines = matrices.lines,
                .depth = matrices.depth,
                .planes = matrices.planes,
                .lineStride = pitch,
                .depthStride = 1,
                .planeStride = pitch * matrices.lines};
  copyMatrices(matrices, copy, type, queue);
  return copy;
}

}  // namespace heddle::tiles

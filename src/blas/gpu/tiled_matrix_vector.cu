// Products of a vector and a large matrix. Each block reads one square tile of what is stored, and leaves its
// part of the sums along the tile's rows, down its columns, or for a mirrored matrix both. A second kernel
// adds the parts in a fixed order. So every stored element is read once, and x may be y.
#include <algorithm>
#include <bit>

#include "blas/elements.h"
#include "blas/gpu/kernels.h"
#include "library/device.h"
#include "library/launch.h"
#include "library/scratch.h"

namespace heddle::blas::gpu {
namespace {

constexpr int kSide = 128, kLanes = 32, kWarps = 8, kRowsEach = kSide / kLanes;

// The parts of y's element i are parts[slot * m + i]. A tile's slot is its place across, for the sums of its
// rows, or down, for those of its columns. Whichever of them lie past the diagonal are one further on, since
// a tile on the diagonal has both.
struct Tiling {
  explicit Tiling(const MatrixVector& p)
      : rows(p.a.transposed ? p.n : p.m),
        columns(p.a.transposed ? p.m : p.n),
        down(library::blocksFor(rows, kSide)),
        across(library::blocksFor(columns, kSide)),
        isTriangle(p.shape.kind != Shape::Kind::General),
        sumsRows(!p.a.transposed),
        sumsColumns(p.a.transposed || p.shape.isMirrored()),
        slots(library::blocksFor(p.n, kSide) + isTriangle) {}

  int64_t rows, columns;  // as stored
  unsigned down, across;
  bool isTriangle, sumsRows, sumsColumns;
  unsigned slots;
};

// A warp takes a few columns at a time, and a lane every 32nd row of them. A triangle's diagonal is left out.
template <class T, bool kWhole>
__device__ __forceinline__ void sumTile(const MatrixVector& p, const Tiling& t, int64_t top, int64_t left,
                                        T (&rowSums)[kRowsEach], T* columnParts) {
  constexpr int kAhead = 32 / sizeof(T);
  Member<T> a(p.a), x(p.x);
  int width = min(t.columns - left, int64_t{kSide}), begin[kRowsEach], end[kRowsEach];
  T ofRows[kRowsEach];
#pragma unroll
  for (int i = 0; i < kRowsEach; ++i) {
    int inTile = threadIdx.x + i * kLanes;
    bool exists = kWhole || top + inTile < t.rows, isCut = t.isTriangle && top == left;
    begin[i] = isCut && p.shape.upper ? inTile + 1 : 0;
    end[i] = !exists ? 0 : isCut && !p.shape.upper ? inTile : width;
    ofRows[i] = t.sumsColumns && exists ? x.data()[(top + inTile) * p.x.ld] : T{};
  }
  auto holds = [&](int i, int column) { return kWhole || (column >= begin[i] && column < end[i]); };
  bool conjugated = p.a.conjugated || p.shape.kind == Shape::Kind::Hermitian;

#pragma unroll 1
  for (int first = threadIdx.y * kAhead; first < width; first += kWarps * kAhead) {
    T values[kAhead][kRowsEach], ofColumns[kAhead];
#pragma unroll
    for (int j = 0; j < kAhead; ++j) {
      const T* column = a.data() + p.shape.indexOf(top + threadIdx.x, left + first + j, p.a.ld);
#pragma unroll
      for (int i = 0; i < kRowsEach; ++i) values[j][i] = holds(i, first + j) ? column[i * kLanes] : T{};
      ofColumns[j] =
          t.sumsRows && (kWhole || first + j < width) ? x.data()[(left + first + j) * p.x.ld] : T{};
    }
    if (t.sumsRows) {
#pragma unroll
      for (int j = 0; j < kAhead; ++j)
#pragma unroll
        for (int i = 0; i < kRowsEach; ++i)
          if (holds(i, first + j))
            rowSums[i] = rowSums[i] + conjugate(values[j][i], p.a.conjugated) * ofColumns[j];
    }
    if (!t.sumsColumns) continue;
    T own{};
#pragma unroll
    for (int j = 0; j < kAhead; ++j) {
      T sum{};
#pragma unroll
      for (int i = 0; i < kRowsEach; ++i)
        if (holds(i, first + j)) sum = sum + conjugate(values[j][i], conjugated) * ofRows[i];
#pragma unroll
      for (int distance = kLanes / 2; distance > 0; distance /= 2)
        sum = sum + fromLane(sum, threadIdx.x ^ distance);
      if (threadIdx.x == j) own = sum;
    }
    if (threadIdx.x < kAhead && first + threadIdx.x < width) columnParts[first + threadIdx.x] = own;
  }
}

template <class T>
__global__ __launch_bounds__(kLanes* kWarps, 3) void sumTiles(MatrixVector p, Tiling t, T* parts) {
  __shared__ T ofWarps[kWarps][kSide];
  unsigned down = blockIdx.x % t.down, across = blockIdx.x / t.down;
  int64_t top = int64_t{down} * kSide, left = int64_t{across} * kSide;
  library::followPreviousKernel();
  if (!p.shape.holds(top, left) || isZero(valueOf<T>(p.alpha))) return;

  T rowSums[kRowsEach] = {};
  T* columnParts = parts + (down + (t.isTriangle && !p.shape.upper)) * p.m + left;
  if (top + kSide <= t.rows && left + kSide <= t.columns && !(t.isTriangle && top == left))
    sumTile<T, true>(p, t, top, left, rowSums, columnParts);
  else
    sumTile<T, false>(p, t, top, left, rowSums, columnParts);
  if (!t.sumsRows) return;

#pragma unroll
  for (int i = 0; i < kRowsEach; ++i) ofWarps[threadIdx.y][threadIdx.x + i * kLanes] = rowSums[i];
  __syncthreads();
  int row = threadIdx.y * kLanes + threadIdx.x;
  if (row >= kSide || top + row >= t.rows) return;
  T sum{};
#pragma unroll
  for (auto& ofWarp : ofWarps) sum = sum + ofWarp[row];
  parts[(across + p.shape.upper) * p.m + top + row] = sum;
}

// A column of the block shares the slots of one element.
template <class T>
__global__ __launch_bounds__(1024) void addParts(MatrixVector p, Tiling t, const T* parts) {
  __shared__ T shares[1024];
  int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  unsigned begin = 0, end = t.slots;
  if (p.shape.kind == Shape::Kind::Triangular)
    (p.shape.upper != p.a.transposed ? begin : end) = row / kSide + 1;
  library::followPreviousKernel();

  T alpha = valueOf<T>(p.alpha), beta = valueOf<T>(p.beta), sum{};
  if (row < p.m && !isZero(alpha)) {
    if (t.isTriangle && threadIdx.y == 0) sum = Member<T>(p.a)(row, row, p.shape) * Member<T>(p.x)(0, row);
#pragma unroll 4
    for (unsigned slot = begin + threadIdx.y; slot < end; slot += blockDim.y)
      sum = sum + parts[slot * p.m + row];
  }
  shares[threadIdx.y * blockDim.x + threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y > 0 || row >= p.m) return;
  for (unsigned share = 1; share < blockDim.y; ++share) sum = sum + shares[share * blockDim.x + threadIdx.x];
  T& y = Member<T>(p.y).at(0, row);
  y = scaled(alpha, sum) + (isZero(beta) ? T{} : beta * y);
}

}  // namespace

bool launchTiledMatrixVector(const MatrixVector& p, cudaStream_t stream) {
  if (p.batchCount > 1 || !p.x.data || !isBlasType(p.a.type) || p.shape.storage == Shape::Storage::Banded)
    return false;
  // The one kernel for smaller matrices is slow on a triangle.
  Tiling t(p);
  int64_t tiles = int64_t{t.down} * t.across;
  if (std::min(p.m, p.n) < kSide / 2 || tiles * (t.isTriangle ? 4 : 1) < library::multiprocessorCount())
    return false;

  withBlasType(p.a.type, [&]<class T> {
    library::Scratch parts(t.slots * p.m * sizeof(T), stream);
    library::launch(
        sumTiles<T>,
        {.grid = dim3(tiles), .block = dim3(kLanes, kWarps), .stream = stream, .startsEarly = true}, p, t,
        parts.data<T>());
    unsigned sharers = std::clamp(std::bit_floor(t.slots / 4), 1u, 32u), rows = std::max(256 / sharers, 32u);
    library::launch(addParts<T>,
                    {.grid = library::blocksFor(p.m, rows),
                     .block = dim3(rows, sharers),
                     .stream = stream,
                     .startsEarly = true},
                    p, t, parts.data<T>());
  });
  return true;
}

}  // namespace heddle::blas::gpu

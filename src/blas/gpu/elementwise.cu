// The routines that work on a matrix element by element. A block has a square tile of the result.
#include "blas/elements.h"
#include "blas/gpu/kernels.h"
#include "library/launch.h"

namespace heddle::blas::gpu {
namespace {

constexpr int kTile = 32, kAcross = 8, kEach = kTile / kAcross;

struct Corner {
  int64_t top, left;

  __device__ __forceinline__ explicit Corner(unsigned tilesDown)
      : top(int64_t{blockIdx.x % tilesDown} * kTile), left(int64_t{blockIdx.x / tilesDown} * kTile) {}

  // Of this thread's elements.
  __device__ __forceinline__ int64_t row() const { return top + threadIdx.x; }
  __device__ __forceinline__ int64_t column(int i) const { return left + threadIdx.y + i * kAcross; }
};

// Adds this thread's elements of `factor` times a matrix. One that is transposed is read as it is stored, and
// turned in shared memory.
template <class T>
__device__ __forceinline__ void addTile(WideOf<T> (&sums)[kEach], const MatrixSum& p, int64_t member,
                                        Corner corner, const Scalar& scalar, const Matrix& matrix,
                                        const Shape& shape) {
  using W = WideOf<T>;
  __shared__ W tile[kTile][kTile + 1];
  W factor = valueOf<W>(scalar), values[kEach];
  if (isZero(factor)) return;
  Member<T> source(matrix, member);
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    int64_t row = matrix.transposed ? corner.top + threadIdx.y + i * kAcross : corner.row();
    int64_t column = matrix.transposed ? corner.left + threadIdx.x : corner.column(i);
    bool wanted = row < p.m && column < p.n && p.cShape.holds(row, column);
    values[i] = !wanted ? W{} : shape.isPlain() ? source(row, column) : source(row, column, shape);
  }
  if (matrix.transposed) {
#pragma unroll
    for (int i = 0; i < kEach; ++i) tile[threadIdx.y + i * kAcross][threadIdx.x] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kEach; ++i) values[i] = tile[threadIdx.x][threadIdx.y + i * kAcross];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < kEach; ++i)
    sums[i] = sums[i] + (factor == fromParts<W>(1) ? values[i] : factor * values[i]);
}

template <class T>
__global__ __launch_bounds__(kTile* kAcross) void addMatrices(MatrixSum p, unsigned tilesDown) {
  Corner corner(tilesDown);
  for (int64_t member = blockIdx.y; member < p.batchCount; member += gridDim.y) {
    WideOf<T> sums[kEach] = {};
    addTile<T>(sums, p, member, corner, p.alpha, p.a, p.aShape);
    addTile<T>(sums, p, member, corner, p.beta, p.b, {});
    Member<T> c(p.c, member);
#pragma unroll
    for (int i = 0; i < kEach; ++i)
      if (corner.row() < p.m && corner.column(i) < p.n && p.cShape.holds(corner.row(), corner.column(i)))
        c.set(corner.row(), corner.column(i), p.cShape, sums[i]);
  }
}

template <class T>
__global__ __launch_bounds__(kTile* kAcross) void scaleByDiagonal(DiagonalProduct p, unsigned tilesDown) {
  Corner corner(tilesDown);
  Member<T> a(p.a), x(p.x), c(p.c);
  for (int i = 0; i < kEach; ++i)
    if (int64_t row = corner.row(), column = corner.column(i); row < p.m && column < p.n)
      c.at(row, column) = a(row, column) * x(0, p.left ? row : column);
}

template <class T>
__global__ __launch_bounds__(kTile* kAcross) void updateRank(RankUpdate p, unsigned tilesDown) {
  Corner corner(tilesDown);
  Member<T> a(p.a), x(p.x), y(p.y);
  T alpha = valueOf<T>(p.alpha);
  if (isZero(alpha)) return;
#pragma unroll 1
  for (int i = 0; i < kEach; ++i) {
    int64_t row = corner.row(), column = corner.column(i);
    if (row >= p.m || column >= p.n || !p.shape.holds(row, column)) continue;
    T value = a.data()[p.shape.indexOf(row, column, p.a.ld)] + alpha * x(0, row) * y(0, column);
    if (p.twoSided)
      value = value + conjugate(alpha * x(0, column) * y(0, row), p.shape.kind == Shape::Kind::Hermitian);
    a.set(row, column, p.shape, value);
  }
}

template <class Problem>
void launchTiles(void (*kernel)(Problem, unsigned), const Problem& p, int64_t batchCount,
                 const Queue& queue) {
  unsigned down = library::blocksFor(p.m, kTile);
  dim3 grid(down * library::blocksFor(p.n, kTile), library::blocksFor(batchCount, 1, kMostGridRows));
  library::launch(kernel, {grid, dim3(kTile, kAcross), queue.stream}, p, down);
}

}  // namespace

void run(const MatrixSum& p, const Queue& queue) {
  launchTiles(withFloatType(p.c.type, []<class T> { return addMatrices<T>; }), p, p.batchCount, queue);
}

void run(const DiagonalProduct& p, const Queue& queue) {
  launchTiles(withBlasType(p.c.type, []<class T> { return scaleByDiagonal<T>; }), p, 1, queue);
}

void run(const RankUpdate& p, const Queue& queue) {
  launchTiles(withBlasType(p.a.type, []<class T> { return updateRank<T>; }), p, 1, queue);
}

}  // namespace heddle::blas::gpu

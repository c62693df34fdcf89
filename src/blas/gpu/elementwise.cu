// The routines that work on a matrix element by element. A block has a square tile of the result.
#include "blas/elements.h"
#include "blas/gpu/batch_grid.h"
#include "blas/gpu/kernels.h"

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

// This thread's elements of a matrix, which is read as it is stored.
template <class T>
struct Term {
  using W = WideOf<T>;

  __device__ __forceinline__ Term(const MatrixSum& p, int64_t member, Corner corner, const Scalar& scalar,
                                  const Matrix& matrix) {
    W factor = valueOf<W>(scalar);
    if (isZero(factor)) return;
    transposed = matrix.transposed;
    int64_t row = (transposed ? corner.left : corner.top) + threadIdx.x, rows = transposed ? p.n : p.m;
    int64_t column = (transposed ? corner.top : corner.left) + threadIdx.y, columns = transposed ? p.m : p.n;
    const T* first = static_cast<const T*>(matrix.member(member)) + row + column * matrix.ld;
#pragma unroll
    for (int i = 0; i < kEach; ++i)
      if (row < rows && column + i * kAcross < columns) values[i] = first[i * kAcross * matrix.ld];
#pragma unroll
    for (W& value : values) value = scaled(factor, conjugate(value, matrix.conjugated));
  }

  __device__ __forceinline__ void turn(W (&tile)[kTile][kTile + 1]) {
    if (!transposed) return;
#pragma unroll
    for (int i = 0; i < kEach; ++i) tile[threadIdx.y + i * kAcross][threadIdx.x] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kEach; ++i) values[i] = tile[threadIdx.x][threadIdx.y + i * kAcross];
  }

  W values[kEach] = {};
  bool transposed = false;
};

template <class T>
__global__ __launch_bounds__(kTile* kAcross) void addMatrices(MatrixSum p, unsigned tilesDown) {
  __shared__ WideOf<T> tiles[2][kTile][kTile + 1];
  Corner corner(tilesDown);
  int64_t member = memberOfBlock();
  if (member >= p.batchCount) return;
  Term<T> a(p, member, corner, p.alpha, p.a), b(p, member, corner, p.beta, p.b);
  a.turn(tiles[0]);
  b.turn(tiles[1]);
  T* first = static_cast<T*>(p.c.member(member)) + corner.row() + corner.column(0) * p.c.ld;
#pragma unroll
  for (int i = 0; i < kEach; ++i)
    if (corner.row() < p.m && corner.column(i) < p.n) first[i * kAcross * p.c.ld] = a.values[i] + b.values[i];
}

// For one matrix, if A or C has a shape.
template <class T>
__global__ __launch_bounds__(kTile* kAcross) void addShaped(MatrixSum p, unsigned tilesDown) {
  Corner corner(tilesDown);
  Member<T> a(p.a), b(p.b), c(p.c);
  T alpha = valueOf<T>(p.alpha), beta = valueOf<T>(p.beta);
#pragma unroll 1
  for (int i = 0; i < kEach; ++i)
    if (int64_t row = corner.row(), column = corner.column(i);
        row < p.m && column < p.n && p.cShape.holds(row, column))
      c.set(row, column, p.cShape,
            (isZero(alpha) ? T{} : scaled(alpha, a(row, column, p.aShape))) +
                (isZero(beta) ? T{} : scaled(beta, b(row, column))));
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
  if (corner.row() >= p.m) return;
  T factor = alpha * x(0, corner.row());
  if (p.shape.isPlain() && corner.left + kTile <= p.n) {
    // Every load comes before the first store, which for all the compiler knows could change y.
    T *first = a.data() + corner.row() + corner.column(0) * p.a.ld, values[kEach];
    const T* others = y.data() + corner.column(0) * p.y.ld;
#pragma unroll
    for (int i = 0; i < kEach; ++i)
      values[i] =
          first[i * kAcross * p.a.ld] + factor * conjugate(others[i * kAcross * p.y.ld], p.y.conjugated);
#pragma unroll
    for (int i = 0; i < kEach; ++i) first[i * kAcross * p.a.ld] = values[i];
    return;
  }
#pragma unroll 1
  for (int i = 0; i < kEach; ++i) {
    int64_t row = corner.row(), column = corner.column(i);
    if (column >= p.n || !p.shape.holds(row, column)) continue;
    T value = a.data()[p.shape.indexOf(row, column, p.a.ld)] + factor * y(0, column);
    if (p.twoSided)
      value = value + conjugate(alpha * x(0, column) * y(0, row), p.shape.kind == Shape::Kind::Hermitian);
    a.set(row, column, p.shape, value);
  }
}

template <class Problem>
void launchTiles(void (*kernel)(Problem, unsigned), const Problem& p, int64_t batchCount,
                 const Queue& queue) {
  unsigned down = library::blocksFor(p.m, kTile);
  dim3 grid = gridFor(down * library::blocksFor(p.n, kTile), batchCount);
  library::launch(kernel, {grid, dim3(kTile, kAcross), queue.stream}, p, down);
}

}  // namespace

void run(const MatrixSum& p, const Queue& queue) {
  auto kernel = p.aShape.isPlain() && p.cShape.isPlain()
                    ? withFloatType(p.c.type, []<class T> { return addMatrices<T>; })
                    : withBlasType(p.c.type, []<class T> { return addShaped<T>; });
  launchTiles(kernel, p, p.batchCount, queue);
}

void run(const DiagonalProduct& p, const Queue& queue) {
  launchTiles(withBlasType(p.c.type, []<class T> { return scaleByDiagonal<T>; }), p, 1, queue);
}

void run(const RankUpdate& p, const Queue& queue) {
  launchTiles(withBlasType(p.a.type, []<class T> { return updateRank<T>; }), p, 1, queue);
}

}  // namespace heddle::blas::gpu

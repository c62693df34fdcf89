// Triangular systems by substitution. Rows are counted in the order in which they are solved, so an upper
// triangle looks like a lower one.
#include "blas/elements.h"
#include "blas/gpu/batch_grid.h"
#include "blas/gpu/kernels.h"

namespace heddle::blas::gpu {
namespace {

constexpr int kWarps = 8, kThreads = 128;

__device__ __forceinline__ int64_t rowAt(const Solve& p, int64_t step) {
  return p.shape.upper != p.a.transposed ? p.m - 1 - step : step;
}

template <class T>
__device__ __forceinline__ T broadcast(T value, int lane) {
  RealOf<T> re = __shfl_sync(~0u, realPart(value), lane);
  return fromParts<T>(re, kIsComplex<T> ? __shfl_sync(~0u, imaginaryPart(value), lane) : 0);
}

// A warp has a column of B, an element in each lane.
template <class T>
__global__ __launch_bounds__(kSolveTile* kWarps) void solveTile(Solve p) {
  __shared__ T tile[kSolveTile][kSolveTile];
  int lane = threadIdx.x;
  int64_t row = rowAt(p, lane), column = int64_t{blockIdx.x} * kWarps + threadIdx.y;
  bool inside = lane < p.m && column < p.n;
  T alpha = valueOf<T>(p.alpha);

  int64_t member = memberOfBlock();
  if (member >= p.batchCount) return;
  Member<T> a(p.a, member), b(p.b, member);
#pragma unroll 1
  for (int step = threadIdx.y; step < p.m; step += kWarps)
    tile[step][lane] = lane < p.m ? a(row, rowAt(p, step), p.shape) : T{};
  __syncthreads();
  T x = inside ? alpha * b(row, column) : T{};
#pragma unroll 1
  for (int step = 0; step < p.m; ++step) {
    T solved = broadcast(x, step) / tile[step][step];
    if (lane >= step) x = lane == step ? solved : x - tile[step][lane] * solved;
  }
  if (inside) b.at(row, column) = isZero(alpha) ? T{} : x;
}

// For a banded or packed A, which comes with one vector and no alpha.
template <class T>
__global__ __launch_bounds__(kThreads) void solveInSteps(Solve p) {
  Member<T> a(p.a), b(p.b);
  int64_t reach = p.shape.above + p.shape.below;
  for (int64_t step = 0; step < p.m; ++step) {
    int64_t pivot = rowAt(p, step);
    T solved = b(pivot, 0) / a(pivot, pivot, p.shape);
    __syncthreads();
#pragma unroll 1
    for (int64_t later = step + threadIdx.x; later < p.m && later <= step + reach; later += kThreads) {
      int64_t row = rowAt(p, later);
      b.at(row, 0) = later == step ? solved : b(row, 0) - a(row, pivot, p.shape) * solved;
    }
    __syncthreads();
  }
}

}  // namespace

void launchSubstitution(const Solve& p, cudaStream_t stream) {
  withBlasType(p.a.type, [&]<class T> {
    if (p.m > kSolveTile) return library::launch(solveInSteps<T>, {1, kThreads, stream}, p);
    dim3 grid = gridFor(library::blocksFor(p.n, kWarps), p.batchCount);
    library::launch(solveTile<T>, {grid, dim3(kSolveTile, kWarps), stream}, p);
  });
}

}  // namespace heddle::blas::gpu

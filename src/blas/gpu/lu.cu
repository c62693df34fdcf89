// LU factorisation of many small matrices, and what solving with it needs. A block has one matrix.
#include "blas/elements.h"
#include "blas/gpu/kernels.h"
#include "library/launch.h"

namespace heddle::blas::gpu {
namespace {

constexpr int kLanes = 32, kWarps = 4, kThreads = kLanes * kWarps;

template <class T>
__device__ __forceinline__ void swapRows(const Member<T>& matrix, int first, int second, int column) {
  T kept = matrix.at(first, column);
  matrix.at(first, column) = matrix.at(second, column);
  matrix.at(second, column) = kept;
}

// The first row from `step` on whose element is largest. Each warp finds it for itself.
template <class T>
__device__ __forceinline__ int findPivot(const Member<T>& a, int n, int step) {
  RealOf<T> best = -1;
  int pivot = step;
  for (int row = step + threadIdx.x; row < n; row += kLanes)
    if (RealOf<T> size = sizeOf(a(row, step)); size > best) best = size, pivot = row;
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    RealOf<T> size = __shfl_xor_sync(~0u, best, distance);
    int row = __shfl_xor_sync(~0u, pivot, distance);
    if (size > best || (size == best && row < pivot)) best = size, pivot = row;
  }
  return pivot;
}

template <class T>
__global__ __launch_bounds__(kThreads) void factorize(Factorization p) {
  Member<T> a(p.a, blockIdx.x);
  int n = p.n, thread = threadIdx.y * kLanes + threadIdx.x, singular = 0;
  for (int step = 0; step < n; ++step) {
    int pivot = p.pivots ? findPivot(a, n, step) : step;
    T divisor = a(pivot, step);
    __syncthreads();
    if (p.pivots && thread == 0) p.pivots[blockIdx.x * p.n + step] = pivot + 1;
    if (isZero(divisor)) {
      if (!singular) singular = step + 1;
      continue;
    }
#pragma unroll 1
    for (int column = thread; column < n; column += kThreads) swapRows(a, step, pivot, column);
    __syncthreads();
#pragma unroll 1
    for (int row = step + 1 + thread; row < n; row += kThreads) a.at(row, step) = a(row, step) / divisor;
    __syncthreads();
    for (int column = step + 1 + threadIdx.y; column < n; column += kWarps)
#pragma unroll 1
      for (int row = step + 1 + threadIdx.x; row < n; row += kLanes)
        a.at(row, column) = a(row, column) - a(row, step) * a(step, column);
    __syncthreads();
  }
  if (p.info && thread == 0) p.info[blockIdx.x] = singular;
}

template <class T>
__global__ __launch_bounds__(kThreads) void applyPivots(RowSwaps p) {
  Member<T> b(p.b, blockIdx.x);
  for (int column = threadIdx.x; column < p.n; column += kThreads)
#pragma unroll 1
    for (int step = 0; step < p.m; ++step) {
      int row = p.backward ? p.m - 1 - step : step;
      swapRows(b, row, p.pivots[blockIdx.x * p.m + row] - 1, column);
    }
}

template <class T>
__global__ __launch_bounds__(kThreads) void startInverse(InverseStart p) {
  Member<T> lu(p.lu, blockIdx.x), c(p.c, blockIdx.x);
  for (int column = threadIdx.y; column < p.n; column += kWarps)
#pragma unroll 1
    for (int row = threadIdx.x; row < p.n; row += kLanes) c.at(row, column) = fromParts<T>(row == column);
  if (threadIdx.x != 0 || threadIdx.y != 0) return;
  int regular = 0;
  while (regular < p.n && !isZero(lu(regular, regular))) ++regular;
  p.info[blockIdx.x] = regular < p.n ? regular + 1 : 0;
}

}  // namespace

void run(const Factorization& p, const Queue& queue) {
  library::launch(withBlasType(p.a.type, []<class T> { return factorize<T>; }),
                  {dim3(p.batchCount), dim3(kLanes, kWarps), queue.stream}, p);
}

void run(const RowSwaps& p, const Queue& queue) {
  library::launch(withBlasType(p.b.type, []<class T> { return applyPivots<T>; }),
                  {dim3(p.batchCount), kThreads, queue.stream}, p);
}

void run(const InverseStart& p, const Queue& queue) {
  library::launch(withBlasType(p.c.type, []<class T> { return startInverse<T>; }),
                  {dim3(p.batchCount), dim3(kLanes, kWarps), queue.stream}, p);
}

}  // namespace heddle::blas::gpu

// Matrix-vector products. Each row is shared among `slices` threads, whose sums are added in a fixed order.
#include "blas/elements.h"
#include "blas/gpu/batch_grid.h"
#include "blas/gpu/kernels.h"
#include "library/device.h"

namespace heddle::blas::gpu {
namespace {

constexpr unsigned kThreads = 512;

template <class T>
__device__ __forceinline__ WideOf<T> sumSlice(const MatrixVector& p, int64_t member, int64_t row, int slice,
                                              int slices) {
  using W = WideOf<T>;
  Member<T> a(p.a, member), x(p.x, member);
  W sum{};
  if (!x.data()) {
    for (int64_t column = slice; column < p.n; column += slices) sum = sum + a(row, column);
  } else if (p.shape.isPlain()) {
    int64_t aStep = p.a.indexOf(0, slices), xStep = slices * p.x.ld;
    const T *element = &a.at(row, slice), *factor = &x.at(0, slice);
#pragma unroll 8
    for (int64_t left = (p.n - slice + slices - 1) >> (__ffs(slices) - 1); left > 0;
         --left, element += aStep, factor += xStep)
      sum = sum + conjugate<W>(*element, p.a.conjugated) * W(*factor);
  } else {
    int64_t before = p.a.transposed ? p.shape.above : p.shape.below,
            after = p.shape.above + p.shape.below - before;
    if (p.shape.isMirrored()) before = after = before + after;
    int64_t end = row + after < p.n ? row + after + 1 : p.n;
#pragma unroll 1
    for (int64_t column = (row > before ? row - before : 0) + slice; column < end; column += slices)
      sum = sum + a(row, column, p.shape) * x(0, column);
  }
  return sum;
}

template <class T>
__global__ __launch_bounds__(kThreads) void multiplyVector(MatrixVector p, unsigned slices) {
  using W = WideOf<T>;
  __shared__ W sums[kThreads];
  // Neighbouring threads read neighbours in memory.
  unsigned thread = threadIdx.x, rows = kThreads / slices, apart = p.a.transposed ? 1 : rows;
  unsigned slice = thread / apart % slices;
  int64_t row = int64_t{blockIdx.x} * rows + (p.a.transposed ? thread / slices : thread % rows);
  W alpha = valueOf<W>(p.alpha), beta = valueOf<W>(p.beta);

  int64_t member = memberOfBlock();
  if (member >= p.batchCount) return;
  W sum = row < p.m && !isZero(alpha) ? sumSlice<T>(p, member, row, slice, slices) : W{};
  for (unsigned half = slices / 2; half > 0; half /= 2) {
    if (slice >= half && slice < 2 * half) sums[thread] = sum;
    __syncthreads();
    if (slice < half) sum = sum + sums[thread + half * apart];
  }
  if (slice == 0 && row < p.m) {
    void* y = p.y.member(member);
    W former = isZero(beta) ? W{} : beta * load<W>(y, p.y.type, row * p.y.ld);
    store(y, p.y.type, row * p.y.ld, alpha * sum + former);
  }
}

// Enough to fill the device, while a warp still reads whole sectors and a thread has something to add.
unsigned chooseSlices(const MatrixVector& p) {
  int64_t wanted = int64_t{library::multiprocessorCount()} * 2048;
  unsigned slices = 1, most = p.a.transposed || p.m < 8 ? kThreads : kThreads / 8;
  while (slices < most && 8 * slices <= p.n && p.m * p.batchCount * slices < wanted) slices *= 2;
  while (p.a.transposed && slices < 32 && 2 * slices <= p.n) slices *= 2;
  return slices;
}

}  // namespace

void launchMatrixVector(const MatrixVector& p, cudaStream_t stream) {
  unsigned slices = chooseSlices(p);
  dim3 grid = gridFor(library::blocksFor(p.m, kThreads / slices), p.batchCount);
  library::launch(withFloatType(p.a.type, []<class T> { return multiplyVector<T>; }),
                  {grid, kThreads, stream}, p, slices);
}

}  // namespace heddle::blas::gpu

// The GEMM for any types, sizes and alignment. A block makes a tile of D, and each thread 4 by 4 elements of
// it.
#include "blas/epilogue.h"
#include "blas/gpu/batch_grid.h"
#include "blas/gpu/kernels.h"

namespace heddle::blas::gpu {
namespace {

constexpr int kSide = 16, kEach = 4, kTile = kSide * kEach, kDepth = kSide;

template <class W>
using Panel = W[kDepth][kTile + 1];

// Copies kTile rows and kDepth columns of a matrix, from (top, left) on. Neighbouring threads read
// neighbours.
template <class T>
__device__ __forceinline__ void fetch(Panel<WideOf<T>>& panel, const Member<T>& matrix, bool transposed,
                                      int64_t top, int64_t left, int64_t rows, int64_t columns) {
  int row = transposed ? threadIdx.y : threadIdx.x, column = transposed ? threadIdx.x : threadIdx.y;
#pragma unroll
  for (int i = 0; i < kEach; ++i, row += kSide)
    panel[column][row] =
        top + row < rows && left + column < columns ? matrix(top + row, left + column) : WideOf<T>{};
}

// Scaled is the type of alpha and beta.
template <class T, class Scaled>
__global__ __launch_bounds__(kSide* kSide) void multiplyTiles(GemmProblem p, unsigned tilesDown) {
  using W = WideOf<T>;
  __shared__ Panel<W> aPanel, bPanel;
  int64_t top = int64_t{blockIdx.x % tilesDown} * kTile, left = int64_t{blockIdx.x / tilesDown} * kTile;

  int64_t member = memberOfBlock();
  if (member >= p.batchCount) return;
  Finisher<Scaled> finish(p, member);
  W sums[kEach][kEach] = {};
  if (finish.needsProduct()) {
    Member<T> a(p.a, member), b(p.b.transpose(), member);
    for (int64_t start = 0; start < p.k; start += kDepth) {
      fetch(aPanel, a, p.a.transposed, top, start, p.m, p.k);
      fetch(bPanel, b, !p.b.transposed, left, start, p.n, p.k);
      __syncthreads();
#pragma unroll 4
      for (int depth = 0; depth < kDepth; ++depth)
#pragma unroll
        for (int j = 0; j < kEach; ++j)
#pragma unroll
          for (int i = 0; i < kEach; ++i)
            sums[j][i] =
                sums[j][i] + aPanel[depth][threadIdx.x + i * kSide] * bPanel[depth][threadIdx.y + j * kSide];
      __syncthreads();
    }
  }

  // A copy that may be indexed, so that the sums stay in registers and the epilogue's code appears once.
  Scaled products[kEach * kEach];
#pragma unroll
  for (int i = 0; i < kEach * kEach; ++i) products[i] = sums[i / kEach][i % kEach];
#pragma unroll 1
  for (int i = 0; i < kEach * kEach; ++i) {
    int64_t row = top + threadIdx.x + i % kEach * kSide, column = left + threadIdx.y + i / kEach * kSide;
    if (row < p.m && column < p.n) finish(row, column, products[i]);
  }
}

}  // namespace

void launchPortableGemm(const GemmProblem& p, cudaStream_t stream) {
  auto kernel = p.d.type == CUDA_R_32I ? multiplyTiles<int8_t, int>
                : p.a.type == CUDA_R_8I
                    ? multiplyTiles<int8_t, float>
                    : withFloatType(p.a.type, []<class T> { return multiplyTiles<T, WideOf<T>>; });
  unsigned down = library::blocksFor(p.m, kTile);
  dim3 grid = gridFor(down * library::blocksFor(p.n, kTile), p.batchCount);
  library::launch(kernel, {grid, dim3(kSide, kSide), stream}, p, down);
}

}  // namespace heddle::blas::gpu

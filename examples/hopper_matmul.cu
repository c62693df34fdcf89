// flags: -arch=sm_90a -lcuda
// C = A * B^T as Hopper likes it. One warp asks the tensor memory accelerator for tiles, a warpgroup
// multiplies them with wgmma, and mbarriers pass the buffers between the two. The blocks of a cluster need
// the same tile of B, so each fetches half of it for both.
//
//   heddle run -arch=sm_90a hopper_matmul.cu
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_fp16.h>

#include <cstdio>

constexpr int kRows = 64, kColumns = 32, kDepth = 64, kStages = 3;

struct alignas(1024) Stage {
  half a[kRows][kDepth], b[kColumns][kDepth];
};

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

__device__ void waitFor(uint64_t* barrier, int parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::"r"(
          address(barrier)),
      "r"(parity)
      : "memory");
}

__device__ void arriveIn(int rank, uint64_t* barrier) {
  asm volatile(
      "{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [a]; }" ::
          "r"(address(barrier)),
      "r"(rank)
      : "memory");
}

// `blocks` has a bit for each block of the cluster that gets the tile.
__device__ void fetch(void* tile, const CUtensorMap& map, int column, int row, uint64_t* barrier,
                      uint16_t blocks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], "
      "[%1, {%2, %3}], [%4], %5;" ::"r"(address(tile)),
      "l"(&map), "r"(column), "r"(row), "r"(address(barrier)), "h"(blocks)
      : "memory");
}

// Rows of 128 swizzled bytes, with 1024 bytes from each eight to the next.
__device__ uint64_t describe(const half* tile) {
  return (address(tile) & 0x3ffff) >> 4 | 64ull << 32 | 1ull << 62;
}

__device__ void multiply(float (&d)[16], uint64_t a, uint64_t b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16 "
      "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15}, %16, %17, 1, 1, 1, 0, 0;"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7]),
        "+f"(d[8]), "+f"(d[9]), "+f"(d[10]), "+f"(d[11]), "+f"(d[12]), "+f"(d[13]), "+f"(d[14]), "+f"(d[15])
      : "l"(a), "l"(b));
}

__global__ void __cluster_dims__(2)
    matmul(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float* c, int n,
           int steps) {
  __shared__ Stage stages[kStages];
  __shared__ uint64_t full[kStages], empty[kStages];
  auto cluster = cooperative_groups::this_cluster();
  int rank = cluster.block_rank(), top = blockIdx.x * kRows, left = blockIdx.y * kColumns;
  if (threadIdx.x < kStages)
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], 2; fence.proxy.async;" ::"r"(
            address(&full[threadIdx.x])),
        "r"(address(&empty[threadIdx.x]))
        : "memory");
  cluster.sync();

  if (threadIdx.x == 128) {
    for (int step = 0; step < steps; ++step) {
      int s = step % kStages, part = rank * kColumns / 2;
      waitFor(&empty[s], (step / kStages + 1) % 2);
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address(&full[s])),
                   "n"(sizeof(Stage))
                   : "memory");
      fetch(stages[s].a, a, step * kDepth, top, &full[s], 1 << rank);
      fetch(stages[s].b[part], b, step * kDepth, left + part, &full[s], 0b11);
    }
  } else if (threadIdx.x < 128) {
    float d[16] = {};
    for (int step = 0; step < steps; ++step) {
      int s = step % kStages;
      waitFor(&full[s], step / kStages % 2);
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
      for (int k = 0; k < kDepth; k += 16)
        multiply(d, describe(&stages[s].a[0][k]), describe(&stages[s].b[0][k]));
      asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
      if (threadIdx.x < 2) arriveIn(threadIdx.x, &empty[s]);
    }
    int row = top + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, column = left + threadIdx.x % 4 * 2;
    for (int i = 0; i < 16; ++i) c[(row + i % 4 / 2 * 8) * n + column + i / 4 * 8 + i % 2] = d[i];
  }
  cluster.sync();  // no block may leave while another can still signal it
}

CUtensorMap mapOf(half* matrix, cuuint64_t rows, cuuint64_t columns, cuuint32_t tileRows) {
  CUtensorMap map;
  cuuint64_t extents[] = {columns, rows}, stride = columns * sizeof(half);
  cuuint32_t box[] = {kDepth, tileRows}, steps[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, extents, &stride, box, steps,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

int main() {
  const int m = 256, n = 96, k = 520;  // what lies beyond k is fetched as zeros
  half *a, *b;
  float* c;
  cudaMallocManaged(&a, m * k * sizeof(half));
  cudaMallocManaged(&b, n * k * sizeof(half));
  cudaMallocManaged(&c, m * n * sizeof(float));
  auto valueOfA = [](int i) { return i * 7 % 11 - 5; };
  auto valueOfB = [](int i) { return i * 5 % 17 - 8; };
  for (int i = 0; i < m * k; ++i) a[i] = valueOfA(i);
  for (int i = 0; i < n * k; ++i) b[i] = valueOfB(i);

  matmul<<<dim3(m / kRows, n / kColumns), 160>>>(mapOf(a, m, k, kRows), mapOf(b, n, k, kColumns / 2), c, n,
                                                 (k + kDepth - 1) / kDepth);
  if (cudaError_t error = cudaDeviceSynchronize()) return puts(cudaGetErrorString(error)), 1;

  int wrong = 0;
  for (int i = 0; i < m * n; ++i) {
    int sum = 0;
    for (int j = 0; j < k; ++j) sum += valueOfA(i / n * k + j) * valueOfB(i % n * k + j);
    wrong += c[i] != sum;
  }
  printf("%d of %d elements are wrong\n", wrong, m * n);
  return wrong != 0;
}

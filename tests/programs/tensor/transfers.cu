// ldmatrix, stmatrix and movmatrix against their definitions, with rows scattered through shared memory.
#include <cstdio>

struct Tally {
  int checks, badLoads, badStores, badMoves;
};
__device__ Tally tally;

__device__ int rowOf(int lane) { return lane * 13 % 32; }

// What a lane's register for `matrix` holds, if each cell of memory holds its own index.
__device__ unsigned expected(int matrix, int lane, bool transposed) {
  unsigned word = 0;
  for (int i = 0; i < 2; ++i) {
    int row = lane / 4, column = lane % 4 * 2 + i;
    word |= (transposed ? rowOf(8 * matrix + column) * 8 + row : rowOf(8 * matrix + row) * 8 + column)
            << 16 * i;
  }
  return word;
}

#define CHECK(count, transposed, form, list, address)                                                      \
  {                                                                                                        \
    unsigned r[4] = {};                                                                                    \
    asm volatile("ldmatrix.sync.aligned.m8n8.x" #count form ".b16 " list ", [%4];"                         \
                 : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3])                                          \
                 : "l"(address(from + rowOf(lane) * 8))                                                    \
                 : "memory");                                                                              \
    for (int m = 0; m < count; ++m) atomicAdd(&tally.badLoads, r[m] != expected(m, lane, transposed));     \
    for (int i = lane; i < 256; i += 32) to[i] = 0xffff;                                                   \
    __syncwarp();                                                                                          \
    asm volatile("stmatrix.sync.aligned.m8n8.x" #count form ".b16 [%4], " list ";" ::"r"(r[0]), "r"(r[1]), \
                 "r"(r[2]), "r"(r[3]), "l"(address(to + rowOf(lane) * 8))                                  \
                 : "memory");                                                                              \
    __syncwarp();                                                                                          \
    for (int i = rowOf(lane) * 8; i < rowOf(lane) * 8 + 8; ++i)                                            \
      atomicAdd(&tally.badStores, to[i] != (lane < 8 * count ? i : 0xffff));                               \
    __syncwarp();                                                                                          \
    atomicAdd(&tally.checks, lane == 0);                                                                   \
  }
#define CHECK_COUNTS(transposed, form, address)   \
  CHECK(1, transposed, form, "{%0}", address)     \
  CHECK(2, transposed, form, "{%0, %1}", address) \
  CHECK(4, transposed, form, "{%0, %1, %2, %3}", address)

__global__ void transfer() {
  __shared__ __align__(16) unsigned short memory[2][2][256];
  int lane = threadIdx.x % 32;
  unsigned short *from = memory[threadIdx.x / 32][0], *to = memory[threadIdx.x / 32][1];
  for (int i = lane; i < 256; i += 32) from[i] = i;
  __syncwarp();
  CHECK_COUNTS(false, ".shared", __cvta_generic_to_shared)
  CHECK_COUNTS(true, ".trans.shared::cta", __cvta_generic_to_shared)
  CHECK(4, true, ".trans", "{%0, %1, %2, %3}", )

  unsigned moved;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(expected(1, lane, false)));
  atomicAdd(&tally.badMoves, moved != expected(1, lane, true));
}

int main() {
  transfer<<<2, 64>>>();
  Tally found = {};
  printf("%s\n", cudaGetErrorName(cudaMemcpyFromSymbol(&found, tally, sizeof found)));
  printf("%d checks; mistakes: ldmatrix %d, stmatrix %d, movmatrix %d\n", found.checks, found.badLoads,
         found.badStores, found.badMoves);
}

// flags: -rdc=true
// A child launched before the rest of the block has written its input, and a parent that polls for its child.
// CUDA promises neither. On the CPU device a child starts once its parent has ended, synchronises or spins.
#include <cstdio>

__device__ int values[256], total, flag;

__global__ void add() { atomicAdd(&total, values[threadIdx.x]); }

__global__ void launchThenWrite(int rounds) {
  if (threadIdx.x == 0) add<<<1, 256>>>();
  unsigned noise = threadIdx.x;
  for (int i = 0; i < rounds; ++i) noise = noise * noise + 1;
  values[threadIdx.x] = 1 + (noise == 3);  // no square is 2 modulo 4
}

__global__ void setFlag() { atomicExch(&flag, 1); }

__global__ void launchThenPoll() {
  setFlag<<<1, 1>>>();
  while (atomicAdd(&flag, 0) == 0) continue;
}

int main() {
  int found = 0;
  add<<<1, 256>>>();  // so that the child need not be compiled first
  launchThenWrite<<<1, 256>>>(1000000);
  launchThenPoll<<<1, 1>>>();
  cudaError_t status = cudaMemcpyFromSymbol(&found, total, sizeof found);
  printf("%s, total %d\n", cudaGetErrorName(status), found);
}

// Two reductions share their slots with no barrier between the first's result and the second's parts. It is a
// race that a GPU hides.
#include <cstdio>

constexpr int kThreads = 128, kCount = 4096;

__device__ int sumOfBlock(int value, int* slots) {
  for (int step = 16; step; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int warp = 1; warp < blockDim.x / 32; ++warp) slots[0] += slots[warp];
  __syncthreads();
  return slots[0];  // BUG: race
}

__global__ void variance(const int* values, int count, int rounds, int* results) {
  extern __shared__ int slots[];
  for (int round = 0; round < rounds; ++round) {
    int sum = 0, squares = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x) sum += values[i];
    int mean = sumOfBlock(sum, slots) / count;
    for (int i = threadIdx.x; i < count; i += blockDim.x) squares += (values[i] - mean) * (values[i] - mean);
    results[threadIdx.x] += sumOfBlock(squares, slots) / count;
  }
}

int main() {
  int *values, *results, right = 0;
  cudaMallocManaged(&values, kCount * sizeof(int));
  cudaMallocManaged(&results, kThreads * sizeof(int));
  for (int i = 0; i < kCount; ++i) values[i] = i % 2 ? 13 : 7;
  cudaMemset(results, 0, kThreads * sizeof(int));
  variance<<<1, kThreads, kThreads / 32 * sizeof(int)>>>(values, kCount, 2, results);
  cudaDeviceSynchronize();
  for (int i = 0; i < kThreads; ++i) right += results[i] == 2 * 9;
  printf("%d threads have the variance\n", right);
  cudaFree(values);
  cudaFree(results);
}

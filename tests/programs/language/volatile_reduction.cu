// The classic reduction whose last warp relies on volatile and lockstep, with no __syncwarp.
// The language no longer promises this, but a great deal of existing code depends on it and it works on the
// hardware.
#include <stdio.h>
#include <stdlib.h>

__device__ unsigned finished = 0;

__device__ void lastWarp(volatile int* s, int t) {
  s[t] += s[t + 32];
  s[t] += s[t + 16];
  s[t] += s[t + 8];
  s[t] += s[t + 4];
  s[t] += s[t + 2];
  s[t] += s[t + 1];
}

__global__ void reduce(const int* in, volatile int* partial, int* total, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x, sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  s[t] = sum;
  __syncthreads();
  for (int w = blockDim.x / 2; w > 32; w >>= 1) {
    if (t < w) s[t] += s[t + w];
    __syncthreads();
  }
  if (t < 32) lastWarp(s, t);
  if (t == 0) {
    partial[blockIdx.x] = s[0];
    __threadfence();
    if (atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1) { /* the last block adds up */
      sum = 0;
      for (int b = 0; b < gridDim.x; b++) sum += partial[b];
      *total = sum;
    }
  }
}

int main(void) {
  int n = 100003, want = 0, got[2], *h = (int*)malloc(n * sizeof(int)), *in, *out;
  for (int i = 0; i < n; i++) want += h[i] = (i * 37) % 201 - 90;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&out, 41 * sizeof(int));
  cudaMemcpy(in, h, n * sizeof(int), cudaMemcpyHostToDevice);
  for (int threads = 64; threads <= 1024; threads *= 2) {
    cudaMemset(out, 0, 41 * sizeof(int));
    reduce<<<40, threads, threads * sizeof(int)>>>(in, out + 1, out, n);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    printf("%4d threads: first block %d total %d (host %d)\n", threads, got[1], got[0], want);
  }
  return 0;
}

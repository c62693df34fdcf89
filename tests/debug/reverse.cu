// What tests/test_debug.py steps through. It finds lines by the names in their comments.
#include <cuda_fp16.h>

#include <cassert>
#include <cstdio>

namespace shapes {
enum class Sign { Minus = -1, Plus = 1 };

struct Offset {
  float amount;
};

struct Scale : Offset {
  Sign sign;
  unsigned low : 3, high : 7;
  const Scale* next;

  __device__ float apply(float value) const {
    float scaled = value * static_cast<int>(sign);  // apply
    return scaled + amount;
  }
};
}  // namespace shapes

__constant__ int table[3] = {10, 20, 30};
__device__ int lock;

__device__ __forceinline__ int mirror(int position) {
  int last = blockDim.x - 1;
  return last - position;  // mirror
}

template <class T>
__device__ T transform(T value, shapes::Scale scale) {
  return scale.apply(value);  // transform
}

__global__ void reverse(float* out, int count, shapes::Scale scale) {
  __shared__ float tile[8];
  extern __shared__ short marks[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // first
  half narrow = i + 0.5f;
  tile[threadIdx.x] = i;
  marks[threadIdx.x] = -i;
  __syncthreads();                            // barrier
  float partner = tile[mirror(threadIdx.x)];  // after
  for (int round = 0; round < 2; ++round) {
    out[i] += transform(partner, scale) + table[round];  // loop
  }
  while (atomicCAS(&lock, i, i + 1) != i) {
  }
}

__global__ void fail(float* out, char how) {
  if (blockIdx.x != 1 || threadIdx.y != 2) return;
  assert(how != 'a');  // assertion
  *out = 1;            // fault
}

int main(int count, char** words) {
  float* out;
  cudaMallocManaged(&out, 32 * sizeof(float));  // host
  cudaMemset(out, 0, 32 * sizeof(float));
  shapes::Scale scale{{0.25f}, shapes::Sign::Minus, 5, 100, nullptr};
  reverse<<<4, 8, 8 * sizeof(short)>>>(out, 32, scale);
  if (count > 1) fail<<<2, dim3(1, 4)>>>(nullptr, words[1][0]);
  cudaError_t error = cudaDeviceSynchronize();
  printf("%s, out[19] is %g\n", cudaGetErrorName(error), error ? 0 : out[19]);
}

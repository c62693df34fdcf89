// Three ways to transpose a matrix. `heddle profile examples/transpose.cu` shows why each is faster than the
// last on a GPU, and docs/transpose-tutorial.md goes through them.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

constexpr int kSize = 2048, kTile = 32, kRows = 8;

__global__ void naive(const float* in, float* out) {
  int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
  for (int row = 0; row < kTile; row += kRows) {
    float value = in[(y + row) * kSize + x];
    out[x * kSize + y + row] = value;
  }
}

__global__ void coalesced(const float* in, float* out) {
  __shared__ float tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int row = 0; row < kTile; row += kRows) tile[y + row][x] = in[(top + y + row) * kSize + left + x];
  __syncthreads();
  for (int row = 0; row < kTile; row += kRows) {
    float value = tile[x][y + row];
    out[(left + y + row) * kSize + top + x] = value;
  }
}

__global__ void conflictFree(const float* in, float* out) {
  __shared__ float tile[kTile][kTile + 1];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int row = 0; row < kTile; row += kRows) tile[y + row][x] = in[(top + y + row) * kSize + left + x];
  __syncthreads();
  for (int row = 0; row < kTile; row += kRows) {
    float value = tile[x][y + row];
    out[(left + y + row) * kSize + top + x] = value;
  }
}

int main() {
  const size_t bytes = sizeof(float) * kSize * kSize;
  float *matrix, *result, *in, *out;
  cudaMallocHost(&matrix, bytes);
  cudaMallocHost(&result, bytes);
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  for (int i = 0; i < kSize * kSize; ++i) matrix[i] = i;
  cudaMemcpy(in, matrix, bytes, cudaMemcpyHostToDevice);

  int wrong = 0;
  auto attempt = [&](const char* name, void (*kernel)(const float*, float*)) {
    nvtxRangePush(name);
    cudaMemset(out, 0, bytes);
    kernel<<<dim3(kSize / kTile, kSize / kTile), dim3(kTile, kRows)>>>(in, out);
    cudaMemcpy(result, out, bytes, cudaMemcpyDeviceToHost);
    nvtxRangePop();
    for (int i = 0; i < kSize * kSize; ++i) wrong += result[i] != i % kSize * kSize + i / kSize;
  };
  attempt("naive", naive);
  attempt("coalesced", coalesced);
  attempt("conflict-free", conflictFree);
  printf("%d wrong elements\n", wrong);
  return wrong != 0;
}

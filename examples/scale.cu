// This prints the right answer, and has a bug. Try `heddle check examples/scale.cu`.
#include <cstdio>
#include <vector>

__global__ void scale(const float* in, float* out, float k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = k * in[i];
}

int main() {
  const int n = 1000;
  std::vector<float> values(n, 21);
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemcpy(in, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  scale<<<(n + 255) / 256, 256>>>(in, out, 2);
  cudaMemcpy(values.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", values[n - 1]);
  cudaFree(in);
  cudaFree(out);
  return values[n - 1] != 42;
}

// flags: -lcublas -lopenblas
// cublasSgemm at 2048, against the system's OpenBLAS on its own threads.
#include <cblas.h>
#include <cublas_v2.h>

#include <cmath>

#include "timing.h"

int main(int count, char** words) {
  bench::Options options(count, words);
  int n = std::lround(2048 * std::cbrt(options.scale));
  size_t elements = size_t{1} * n * n, bytes = elements * sizeof(float);
  std::vector<float> a = bench::noise(elements), b = bench::noise(elements), c(elements);
  const float one = 1, zero = 0;

  if (options.direct) {
    bench::time(options, [&] {
      cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, one, a.data(), n, b.data(), n, zero,
                  c.data(), n);
    });
  } else {
    cublasHandle_t handle;
    float* device = nullptr;
    if (cublasCreate(&handle) || cudaMalloc(reinterpret_cast<void**>(&device), 3 * bytes)) return 1;
    cudaMemcpy(device, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device + elements, b.data(), bytes, cudaMemcpyHostToDevice);
    bench::time(options, [&] {
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, device, n, device + elements, n, &zero,
                  device + 2 * elements, n);
      cudaDeviceSynchronize();
    });
    cudaMemcpy(c.data(), device + 2 * elements, bytes, cudaMemcpyDeviceToHost);
  }
  bench::printChecksum(c);
}

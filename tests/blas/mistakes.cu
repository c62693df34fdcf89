// flags: -lcublas
// Each argument names a way to misuse cuBLAS, or to strain it.
#include <cublas_v2.h>

#include <cstdio>
#include <string>

const int n = 512;
const float one = 1;
cublasHandle_t handle;
float *a, *c;

cublasStatus_t multiply(const float* first, int lda = n) {
  return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, first, lda, a, n, &one, c, n);
}

int main(int, char** words) {
  std::string mistake = words[1];
  if (cublasStatus_t status = cublasCreate(&handle)) return !puts(cublasGetStatusName(status));
  cudaMalloc(&a, n * n * sizeof(float));
  cudaMalloc(&c, n * n * sizeof(float));
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  if (mistake == "leading-dimension") multiply(a, 7), status = multiply(a, 9);
  if (mistake == "destroyed") cublasDestroy(handle), status = multiply(a);
  if (mistake == "wild") status = multiply(reinterpret_cast<float*>(0x7000));
  if (mistake == "missing")
    for (int twice = 0; twice < 2; ++twice) status = cublasLoggerConfigure(1, 1, 0, nullptr);

  if (mistake == "queued") {
    for (int i = 0; i < 200; ++i) multiply(a);
    return 0;
  }
  printf("%s %s\n", cublasGetStatusName(status), cudaGetErrorName(cudaDeviceSynchronize()));
}

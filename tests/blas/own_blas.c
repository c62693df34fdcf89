/* A program in C that links a BLAS of its own, with settings of its own, and defines one routine itself. */
#include <cblas.h>
#include <cublas_v2.h>
#include <dirent.h>
#include <stdio.h>

void cblas_saxpy(blasint n, float alpha, const float* x, blasint incx, float* y, blasint incy) {
  puts("the wrong axpy");
}

static int countThreads(void) {
  int count = -2;
  for (DIR* folder = opendir("/proc/self/task"); readdir(folder);) ++count;
  return count;
}

int main(void) {
  openblas_set_num_threads(3);
  float *x, two = 2;
  cudaMallocManaged((void**)&x, 2 * sizeof(float), cudaMemAttachGlobal);
  x[0] = 3, x[1] = 4;
  int before = countThreads();
  cublasHandle_t handle;
  cublasCreate(&handle);
  printf("%d new threads\n", countThreads() - before);
  cublasSaxpy(handle, 2, &two, x, 1, x, 1);
  cudaDeviceSynchronize();
  printf("norm %g on %d threads\n", cblas_snrm2(2, x, 1), openblas_get_num_threads());
  return 0;
}

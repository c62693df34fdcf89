// flags: -lcublas
// Library calls count as reads and writes of their buffers.
#include <cublas_v2.h>

#include "cases.h"

struct Blas {
  Blas() { cublasCreate(&handle); }
  ~Blas() { cublasDestroy(handle); }
  operator cublasHandle_t() const { return handle; }

  cublasHandle_t handle;
};

const float kOne = 1;

CASE(vector_too_short) {
  Buffer<float> x(100), y(100);
  cublasSaxpy(Blas(), bug ? 101 : 100, &kOne, x, 1, y, 1);  // BUG: out-of-bounds
}

CASE(adding_to_unwritten_result) {
  Buffer<float> a(64), b(64), c(64, kUnwritten);
  const float beta = bug;
  const cublasOperation_t plain = CUBLAS_OP_N;
  cublasSgemm(Blas(), plain, plain, 8, 8, 8, &kOne, a, 8, b, 8, &beta, c, 8);  // BUG: uninitialized
  REQUIRE(c.at(63) == 0);
}

__global__ void fill(float* x) { x[INDEX] = 1; }
CASE(handle_in_another_stream) {
  Buffer<float> x(64), y(64);
  Stream producer, consumer;
  Blas blas;
  cublasSetStream(blas, bug ? consumer : producer);
  fill<<<1, 64, 0, producer>>>(x);
  cublasSaxpy(blas, 64, &kOne, x, 1, y, 1);  // BUG: race
}

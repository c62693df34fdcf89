// The routines of cuBLAS other than real GEMM.
#include <cublas_v2.h>

#include <string>

#include "arrays.h"

namespace bench {
namespace {

constexpr auto kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER, kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr auto kLeft = CUBLAS_SIDE_LEFT, kRight = CUBLAS_SIDE_RIGHT;
constexpr auto kNonUnit = CUBLAS_DIAG_NON_UNIT;

cublasHandle_t handle;

// Within a template on T, measures the routine for floats or for doubles.
#define MEASURE(group, routine, form, size, output, ...)                                                    \
  measure(group, ((sizeof(T) == 4 ? "s" #routine " " form " " : "d" #routine " " form " ") + size).c_str(), \
          output, [&] {                                                                                     \
            if constexpr (sizeof(T) == 4) CHECK(cublasS##routine(handle, __VA_ARGS__));                     \
            if constexpr (sizeof(T) == 8) CHECK(cublasD##routine(handle, __VA_ARGS__));                     \
          })

// Nearly the identity, so that solving with it again and again keeps a vector's size.
template <class T>
__global__ void makeWellConditioned(T* matrix, int order) {
  for (int row = threadIdx.x; row < order; row += blockDim.x) {
    T& element = matrix[row + size_t{blockIdx.x} * order];
    element = row == blockIdx.x ? 1 : element * 4 / order;
  }
}

template <class T>
void measureVectors(int n) {
  const char* group = "level-1 BLAS";
  std::string size = std::to_string(n);
  Array<T> x(n, 1), y(n, 2), result(1, 3);
  T one = 1;
  CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  MEASURE(group, dot, "", size, result, n, x.data(), 1, y.data(), 1, result.data());
  MEASURE(group, nrm2, "", size, result, n, x.data(), 1, result.data());
  CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
  MEASURE(group, copy, "", size, y, n, x.data(), 1, y.data(), 1);
  MEASURE(group, axpy, "", size, y, n, &one, x.data(), 1, y.data(), 1);
}

template <class T>
void measureRectangle(int m, int n) {
  const char* group = "level-2 BLAS";
  std::string size = std::to_string(m) + "x" + std::to_string(n);
  Array<T> a(size_t{1} * m * n, 1), tall(m, 2), wide(n, 3);
  T one = 1, zero = 0;
  MEASURE(group, gemv, "N", size, tall, kN, m, n, &one, a.data(), m, wide.data(), 1, &zero, tall.data(), 1);
  MEASURE(group, gemv, "T", size, wide, kT, m, n, &one, a.data(), m, tall.data(), 1, &zero, wide.data(), 1);
  MEASURE(group, ger, "", size, a, m, n, &one, tall.data(), 1, wide.data(), 1, a.data(), m);
}

template <class T>
void measureTriangle(int n) {
  const char* group = "level-2 BLAS";
  std::string size = std::to_string(n);
  Array<T> a(size_t{1} * n * n, 1), x(n, 2), y(n, 3);
  makeWellConditioned<<<n, 256>>>(a.data(), n);
  T one = 1, zero = 0;
  MEASURE(group, symv, "L", size, y, kLower, n, &one, a.data(), n, x.data(), 1, &zero, y.data(), 1);
  MEASURE(group, trmv, "UN", size, x, kUpper, kN, kNonUnit, n, a.data(), n, x.data(), 1);
  MEASURE(group, trsv, "LN", size, x, kLower, kN, kNonUnit, n, a.data(), n, x.data(), 1);
  MEASURE(group, trsv, "LT", size, x, kLower, kT, kNonUnit, n, a.data(), n, x.data(), 1);
}

// A square of order n, with k vectors.
template <class T>
void measureMatrices(int n, int k) {
  const char* group = "level-3 BLAS";
  std::string size = std::to_string(n) + "x" + std::to_string(k);
  Array<T> a(size_t{1} * n * n, 1), b(size_t{1} * n * k, 2), c(size_t{1} * n * k, 3);
  makeWellConditioned<<<n, 256>>>(a.data(), n);
  T one = 1, zero = 0, *A = a.data(), *B = b.data(), *C = c.data();
  MEASURE(group, trsm, "LLN", size, b, kLeft, kLower, kN, kNonUnit, n, k, &one, A, n, B, n);
  MEASURE(group, trsm, "RLT", size, b, kRight, kLower, kT, kNonUnit, k, n, &one, A, n, B, k);
  MEASURE(group, trmm, "LUN", size, c, kLeft, kUpper, kN, kNonUnit, n, k, &one, A, n, B, n, C, n);
  MEASURE(group, symm, "LL", size, c, kLeft, kLower, n, k, &one, A, n, B, n, &zero, C, n);
  MEASURE(group, geam, "TN", size, c, kT, kN, n, k, &one, A, n, &one, B, n, C, n);
  MEASURE(group, syrk, "LN", size, a, kLower, kN, n, k, &one, B, n, &zero, A, n);
}

template <class T>
void measureComplex(int n, cublasOperation_t transb) {
  Array<T> a(size_t{2} * n * n, 1), b(size_t{2} * n * n, 2), c(size_t{2} * n * n, 3);
  alignas(16) T one[] = {1, 0}, zero[] = {0, 0};
  cudaDataType type = sizeof(T) == 4 ? CUDA_C_32F : CUDA_C_64F;
  std::string name =
      std::string(sizeof(T) == 4 ? "c" : "z") + (transb ? "gemm NC " : "gemm NN ") + std::to_string(n);
  measure("complex GEMM", name.c_str(), c, [&] {
    CHECK(cublasGemmEx(handle, kN, transb, n, n, n, one, a.data(), type, n, b.data(), type, n, zero, c.data(),
                       type, n, sizeof(T) == 4 ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F,
                       CUBLAS_GEMM_DEFAULT));
  });
}

template <class T>
void measureAll() {
  for (int n : {1 << 20, 1 << 26}) measureVectors<T>(n);
  for (auto [m, n] : {std::pair{1000, 1000}, {8192, 8192}, {65536, 256}, {256, 65536}})
    measureRectangle<T>(m, n);
  for (int n : {2048, 8192}) measureTriangle<T>(n);
  for (auto [n, k] : {std::pair{1024, 1024}, {4096, 256}, {4096, 4096}}) measureMatrices<T>(n, k);
  measureComplex<T>(1024, CUBLAS_OP_C);
  measureComplex<T>(3072, kN);
}

}  // namespace
}  // namespace bench

int main() {
  CHECK(cublasCreate(&bench::handle));
  bench::measureAll<float>();
  bench::measureAll<double>();
}

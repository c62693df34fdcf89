// Usage: gemm [held-out]
#include <cublas_v2.h>

#include "arrays.h"
#include "shapes.h"

namespace bench {
namespace {

template <class T, class Scalar = float>
void measureAll(cublasHandle_t handle, const std::vector<GemmShape>& shapes, const char* group,
                const char* label, cudaDataType type, cublasComputeType_t compute) {
  for (GemmShape shape : shapes) {
    int m = shape.m, n = shape.n, k = shape.k;
    bool turnsA = shape.transposes[0] == 'T', turnsB = shape.transposes[1] == 'T';
    long long aSize = 1LL * m * k, bSize = 1LL * k * n, cSize = 1LL * m * n;
    Array<T> a(aSize * shape.batches, 1), b(bSize * shape.batches, 2), c(cSize * shape.batches, 3);
    Scalar one = 1, zero = 0;
    char name[80];
    std::snprintf(name, sizeof name, "%s %s %dx%dx%d x%d", label, shape.transposes, m, n, k, shape.batches);
    measure(group, name, c, [&] {
      CHECK(cublasGemmStridedBatchedEx(
          handle, turnsA ? CUBLAS_OP_T : CUBLAS_OP_N, turnsB ? CUBLAS_OP_T : CUBLAS_OP_N, m, n, k, &one,
          a.data(), type, turnsA ? k : m, aSize, b.data(), type, turnsB ? n : k, bSize, &zero, c.data(), type,
          m, cSize, shape.batches, compute, CUBLAS_GEMM_DEFAULT));
    });
  }
}

}  // namespace
}  // namespace bench

int main(int arguments, char**) {
  using namespace bench;
  cublasHandle_t handle;
  CHECK(cublasCreate(&handle));
  bool heldOut = arguments > 1;
  const auto& shapes = heldOut ? kHeldOutGemmShapes : kGemmShapes;
  const char* narrow = heldOut ? "held-out fp16 GEMM" : "fp16 and bf16 GEMM";
  measureAll<__half>(handle, shapes, narrow, "fp16", CUDA_R_16F, CUBLAS_COMPUTE_32F);
  measureAll<float>(handle, shapes, heldOut ? "held-out fp32 GEMM" : "fp32 GEMM", "fp32", CUDA_R_32F,
                    CUBLAS_COMPUTE_32F);
  measureAll<float>(handle, shapes, heldOut ? "held-out tf32 GEMM" : "tf32 GEMM", "tf32", CUDA_R_32F,
                    CUBLAS_COMPUTE_32F_FAST_TF32);
  if (heldOut) return 0;
  measureAll<__nv_bfloat16>(handle, shapes, narrow, "bf16", CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  measureAll<double, double>(handle, shapes, "fp64 GEMM", "fp64", CUDA_R_64F, CUBLAS_COMPUTE_64F);
}

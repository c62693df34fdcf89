#include "dnn/session.h"

#include <cublas_v2.h>

#include "library/failure.h"

namespace heddle::dnn {
namespace {

void checkBlas(cublasStatus_t status) {
  using enum library::Problem;
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw library::Failure(status == CUBLAS_STATUS_NOT_INITIALIZED ? NotInitialized
                         : status == CUBLAS_STATUS_ALLOC_FAILED  ? AllocationFailed
                                                                 : ExecutionFailed,
                         "cuBLAS gave {}", cublasGetStatusName(status));
}

cudaDataType_t blasTypeOf(cudnnDataType_t type) {
  switch (type) {
    case CUDNN_DATA_DOUBLE: return CUDA_R_64F;
    case CUDNN_DATA_HALF: return CUDA_R_16F;
    case CUDNN_DATA_BFLOAT16: return CUDA_R_16BF;
    default: return CUDA_R_32F;
  }
}

}  // namespace

Session::Session() { checkBlas(cublasCreate(&blas_)); }

Session::~Session() { cublasDestroy(blas_); }

// cuBLAS is column-major, so it forms the transpose: right' * left'.
void Session::multiply(const MatrixProduct& p) const {
  cudaDataType_t type = blasTypeOf(p.type);
  auto operationOf = [](Matrix matrix) { return matrix.transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
  auto run = [&](auto alpha, auto beta, cublasComputeType_t compute) {
    checkBlas(cublasGemmEx(blas_, operationOf(p.right), operationOf(p.left), p.columns, p.rows, p.terms,
                           &alpha, p.right.data, type, p.right.transposed ? p.terms : p.columns, p.left.data,
                           type, p.left.transposed ? p.rows : p.terms, &beta, p.output, type, p.columns,
                           compute, CUBLAS_GEMM_DEFAULT));
  };
  checkBlas(cublasSetStream(blas_, stream));
  if (type == CUDA_R_64F) return run(p.blend.alpha, p.blend.beta, CUBLAS_COMPUTE_64F);
  run(static_cast<float>(p.blend.alpha), static_cast<float>(p.blend.beta),
      p.allowsTf32 && type == CUDA_R_32F ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F);
}

}  // namespace heddle::dnn

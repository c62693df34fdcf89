// Every form of GEMM is the strided one with explicit types, with some of its arguments fixed.
#include <vector>

#include "blas/api/arguments.h"

namespace heddle::blas::routines {
namespace {

using Operation = cublasOperation_t;
using Type = cudaDataType;

void gemmStridedBatched(const Call& call, Operation transa, Operation transb, int64_t m, int64_t n, int64_t k,
                        Data alpha, Data A, int64_t lda, int64_t strideA, Data B, int64_t ldb,
                        int64_t strideB, Data beta, Data C, int64_t ldc, int64_t strideC,
                        int64_t batchCount) {
  submitGemm(describeGemm(call, transa, transb, m, n, k, alpha.address, {A, lda, strideA}, {B, ldb, strideB},
                          beta.address, {C, ldc, strideC}, batchCount, alpha.type),
             call);
}

void gemmBatched(const Call& call, Operation transa, Operation transb, int64_t m, int64_t n, int64_t k,
                 Data alpha, Data A, int64_t lda, Data B, int64_t ldb, Data beta, Data C, int64_t ldc,
                 int64_t batchCount) {
  gemmStridedBatched(call, transa, transb, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, C, ldc, 0, batchCount);
}

void gemm(const Call& call, Operation transa, Operation transb, int64_t m, int64_t n, int64_t k, Data alpha,
          Data A, int64_t lda, Data B, int64_t ldb, Data beta, Data C, int64_t ldc) {
  gemmBatched(call, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc, 1);
}

void sgemmEx(const Call& call, Operation transa, Operation transb, int64_t m, int64_t n, int64_t k,
             Data alpha, const void* A, Type Atype, int64_t lda, const void* B, Type Btype, int64_t ldb,
             Data beta, void* C, Type Ctype, int64_t ldc) {
  requireTypes(isComplex(Ctype) == isComplex(alpha.type), {Atype, Btype, Ctype});
  gemm(call, transa, transb, m, n, k, alpha, {A, Atype}, lda, {B, Btype}, ldb, beta, {C, Ctype}, ldc);
}

// The 3m forms allow a faster and less accurate method, and do not demand it.
constexpr auto hgemm = gemm, gemm3m = gemm;
constexpr auto hgemmBatched = gemmBatched, gemm3mBatched = gemmBatched;
constexpr auto hgemmStridedBatched = gemmStridedBatched, gemm3mStridedBatched = gemmStridedBatched;
constexpr auto cgemmEx = sgemmEx, gemm3mEx = sgemmEx;

void gemmStridedBatchedEx(const Call& call, Operation transa, Operation transb, int64_t m, int64_t n,
                          int64_t k, const void* alpha, const void* A, Type Atype, int64_t lda,
                          int64_t strideA, const void* B, Type Btype, int64_t ldb, int64_t strideB,
                          const void* beta, void* C, Type Ctype, int64_t ldc, int64_t strideC,
                          int64_t batchCount, cublasComputeType_t computeType, cublasGemmAlgo_t) {
  submitGemm(
      describeGemm(call, transa, transb, m, n, k, alpha, {{A, Atype}, lda, strideA},
                   {{B, Btype}, ldb, strideB}, beta, {{C, Ctype}, ldc, strideC}, batchCount, computeType),
      call);
}

void gemmBatchedEx(const Call& call, Operation transa, Operation transb, int64_t m, int64_t n, int64_t k,
                   const void* alpha, const void* A, Type Atype, int64_t lda, const void* B, Type Btype,
                   int64_t ldb, const void* beta, const void* C, Type Ctype, int64_t ldc, int64_t batchCount,
                   cublasComputeType_t computeType, cublasGemmAlgo_t) {
  submitGemm(describeGemm(call, transa, transb, m, n, k, alpha, {{A, Atype, true}, lda},
                          {{B, Btype, true}, ldb}, beta, {{C, Ctype, true}, ldc}, batchCount, computeType),
             call);
}

void gemmEx(const Call& call, Operation transa, Operation transb, int64_t m, int64_t n, int64_t k,
            const void* alpha, const void* A, Type Atype, int64_t lda, const void* B, Type Btype, int64_t ldb,
            const void* beta, void* C, Type Ctype, int64_t ldc, cublasComputeType_t computeType,
            cublasGemmAlgo_t algo) {
  gemmStridedBatchedEx(call, transa, transb, m, n, k, alpha, A, Atype, lda, 0, B, Btype, ldb, 0, beta, C,
                       Ctype, ldc, 0, 1, computeType, algo);
}

// An array on the host of int or of int64_t.
struct Integers : Data {
  using Data::Data;

  int64_t at(int64_t index, const char* name) const {
    const void* start = &required(static_cast<const char*>(address), name);
    return type == CUDA_R_32I ? static_cast<const int*>(start)[index]
                              : static_cast<const int64_t*>(start)[index];
  }
};

// All groups are checked before any is queued.
void gemmGroupedBatchedEx(const Call& call, const Operation* transa, const Operation* transb, Integers m,
                          Integers n, Integers k, const void* alpha, const void* A, Type Atype, Integers lda,
                          const void* B, Type Btype, Integers ldb, const void* beta, const void* C,
                          Type Ctype, Integers ldc, int64_t groupCount, Integers groupSize,
                          cublasComputeType_t computeType) {
  if (!checkSizes({{groupCount, "group_count"}})) return;
  required(transa, "transa_array"), required(transb, "transb_array");
  std::vector<GemmProblem> groups;
  for (int64_t i = 0, first = 0; i < groupCount; first += groups.back().batchCount, ++i) {
    auto batchOf = [&](const void* array, Type type, int64_t ld) {
      return Batch{{array ? static_cast<void* const*>(array) + first : nullptr, type, true}, ld};
    };
    groups.push_back(describeGemm(
        call, transa[i], transb[i], m.at(i, "m_array"), n.at(i, "n_array"), k.at(i, "k_array"), alpha,
        batchOf(A, Atype, lda.at(i, "lda_array")), batchOf(B, Btype, ldb.at(i, "ldb_array")), beta,
        batchOf(C, Ctype, ldc.at(i, "ldc_array")), groupSize.at(i, "group_size"), computeType, i));
  }
  for (const GemmProblem& group : groups) submitGemm(group, call);
}

void gemmGroupedBatched(const Call& call, const Operation* transa, const Operation* transb, Integers m,
                        Integers n, Integers k, Data alpha, Data A, Integers lda, Data B, Integers ldb,
                        Data beta, Data C, Integers ldc, int64_t groupCount, Integers groupSize) {
  gemmGroupedBatchedEx(call, transa, transb, m, n, k, alpha.address, A.address, A.type, lda, B.address,
                       B.type, ldb, beta.address, C.address, C.type, ldc, groupCount, groupSize,
                       C.type == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F);
}

}  // namespace
}  // namespace heddle::blas::routines

#define __HEDDLE_TABLE "gemm_routines.inc"
#include "blas/api/define_routines.inc"

/* Level 3 but for GEMM, and the extensions that work on matrices element by element. See each_type.h. */

__HEDDLE_ROUTINE(__X(symm), cublasSideMode_t side, cublasFillMode_t uplo, __Index m, __Index n,
                 const __Value* alpha, const __Value* A, __Index lda, const __Value* B, __Index ldb,
                 const __Value* beta, __Value* C, __Index ldc)
__HEDDLE_ROUTINE(__X(syrk), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                 const __Value* alpha, const __Value* A, __Index lda, const __Value* beta, __Value* C,
                 __Index ldc)
__HEDDLE_ROUTINE(__X(syr2k), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                 const __Value* alpha, const __Value* A, __Index lda, const __Value* B, __Index ldb,
                 const __Value* beta, __Value* C, __Index ldc)
__HEDDLE_ROUTINE(__X(trsm), cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
                 cublasDiagType_t diag, __Index m, __Index n, const __Value* alpha, const __Value* A,
                 __Index lda, __Value* B, __Index ldb)
__HEDDLE_ROUTINE(__X(trmm), cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
                 cublasDiagType_t diag, __Index m, __Index n, const __Value* alpha, const __Value* A,
                 __Index lda, const __Value* B, __Index ldb, __Value* C, __Index ldc)
__HEDDLE_EXTENSION(__X(syrkx), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                   const __Value* alpha, const __Value* A, __Index lda, const __Value* B, __Index ldb,
                   const __Value* beta, __Value* C, __Index ldc)
__HEDDLE_EXTENSION(__X(trsmBatched), cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
                   cublasDiagType_t diag, __Index m, __Index n, const __Value* alpha,
                   const __Value* const A[], __Index lda, __Value* const B[], __Index ldb, __Index batchCount)
__HEDDLE_EXTENSION(__X(geam), cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   const __Value* alpha, const __Value* A, __Index lda, const __Value* beta, const __Value* B,
                   __Index ldb, __Value* C, __Index ldc)
__HEDDLE_EXTENSION(__X(dgmm), cublasSideMode_t side, __Index m, __Index n, const __Value* A, __Index lda,
                   const __Value* x, __Index incx, __Value* C, __Index ldc)

#if __HEDDLE_IF_COMPLEX
__HEDDLE_ROUTINE(__X(hemm), cublasSideMode_t side, cublasFillMode_t uplo, __Index m, __Index n,
                 const __Value* alpha, const __Value* A, __Index lda, const __Value* B, __Index ldb,
                 const __Value* beta, __Value* C, __Index ldc)
__HEDDLE_ROUTINE(__X(herk), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                 const __Real* alpha, const __Value* A, __Index lda, const __Real* beta, __Value* C,
                 __Index ldc)
__HEDDLE_ROUTINE(__X(her2k), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                 const __Value* alpha, const __Value* A, __Index lda, const __Value* B, __Index ldb,
                 const __Real* beta, __Value* C, __Index ldc)
__HEDDLE_EXTENSION(__X(herkx), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                   const __Value* alpha, const __Value* A, __Index lda, const __Value* B, __Index ldb,
                   const __Real* beta, __Value* C, __Index ldc)
#endif

#if !__HEDDLE_IF_WIDE
__HEDDLE_EXTENSION(__X(tpttr), cublasFillMode_t uplo, __Index n, const __Value* AP, __Value* A, __Index lda)
__HEDDLE_EXTENSION(__X(trttp), cublasFillMode_t uplo, __Index n, const __Value* A, __Index lda, __Value* AP)
#endif

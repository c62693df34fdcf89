/* The routines of cublasXt.h. See each_type.h. */

cublasStatus_t __XT(gemm)(cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                          size_t m, size_t n, size_t k, const __Value* alpha, const __Value* A, size_t lda,
                          const __Value* B, size_t ldb, const __Value* beta, __Value* C, size_t ldc);
cublasStatus_t __XT(symm)(cublasXtHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, size_t m,
                          size_t n, const __Value* alpha, const __Value* A, size_t lda, const __Value* B,
                          size_t ldb, const __Value* beta, __Value* C, size_t ldc);
cublasStatus_t __XT(syrk)(cublasXtHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, size_t n,
                          size_t k, const __Value* alpha, const __Value* A, size_t lda, const __Value* beta,
                          __Value* C, size_t ldc);
cublasStatus_t __XT(syr2k)(cublasXtHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, size_t n,
                           size_t k, const __Value* alpha, const __Value* A, size_t lda, const __Value* B,
                           size_t ldb, const __Value* beta, __Value* C, size_t ldc);
cublasStatus_t __XT(trsm)(cublasXtHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                          cublasOperation_t trans, cublasDiagType_t diag, size_t m, size_t n,
                          const __Value* alpha, const __Value* A, size_t lda, __Value* B, size_t ldb);
cublasStatus_t __XT(trmm)(cublasXtHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                          cublasOperation_t trans, cublasDiagType_t diag, size_t m, size_t n,
                          const __Value* alpha, const __Value* A, size_t lda, const __Value* B, size_t ldb,
                          __Value* C, size_t ldc);
cublasStatus_t __XT(syrkx)(cublasXtHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, size_t n,
                           size_t k, const __Value* alpha, const __Value* A, size_t lda, const __Value* B,
                           size_t ldb, const __Value* beta, __Value* C, size_t ldc);
cublasStatus_t __XT(spmm)(cublasXtHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, size_t m,
                          size_t n, const __Value* alpha, const __Value* AP, const __Value* B, size_t ldb,
                          const __Value* beta, __Value* C, size_t ldc);

#if __HEDDLE_IF_COMPLEX
cublasStatus_t __XT(hemm)(cublasXtHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, size_t m,
                          size_t n, const __Value* alpha, const __Value* A, size_t lda, const __Value* B,
                          size_t ldb, const __Value* beta, __Value* C, size_t ldc);
cublasStatus_t __XT(herk)(cublasXtHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, size_t n,
                          size_t k, const __Real* alpha, const __Value* A, size_t lda, const __Real* beta,
                          __Value* C, size_t ldc);
cublasStatus_t __XT(her2k)(cublasXtHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, size_t n,
                           size_t k, const __Value* alpha, const __Value* A, size_t lda, const __Value* B,
                           size_t ldb, const __Real* beta, __Value* C, size_t ldc);
cublasStatus_t __XT(herkx)(cublasXtHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, size_t n,
                           size_t k, const __Value* alpha, const __Value* A, size_t lda, const __Value* B,
                           size_t ldb, const __Real* beta, __Value* C, size_t ldc);
#endif

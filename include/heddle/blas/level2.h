/* Level 2: a matrix and vectors. See each_type.h. */

__HEDDLE_ROUTINE(__X(gemv), cublasOperation_t trans, __Index m, __Index n, const __Value* alpha,
                 const __Value* A, __Index lda, const __Value* x, __Index incx, const __Value* beta,
                 __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(gbmv), cublasOperation_t trans, __Index m, __Index n, __Index kl, __Index ku,
                 const __Value* alpha, const __Value* A, __Index lda, const __Value* x, __Index incx,
                 const __Value* beta, __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(trmv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, __Index n,
                 const __Value* A, __Index lda, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__X(tbmv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, __Index n,
                 __Index k, const __Value* A, __Index lda, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__X(tpmv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, __Index n,
                 const __Value* AP, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__X(trsv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, __Index n,
                 const __Value* A, __Index lda, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__X(tbsv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, __Index n,
                 __Index k, const __Value* A, __Index lda, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__X(tpsv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, __Index n,
                 const __Value* AP, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__X(symv), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* A,
                 __Index lda, const __Value* x, __Index incx, const __Value* beta, __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(syr), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* x,
                 __Index incx, __Value* A, __Index lda)
__HEDDLE_ROUTINE(__X(syr2), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* x,
                 __Index incx, const __Value* y, __Index incy, __Value* A, __Index lda)
__HEDDLE_EXTENSION(__X(gemvBatched), cublasOperation_t trans, __Index m, __Index n, const __Value* alpha,
                   const __Value* const A[], __Index lda, const __Value* const x[], __Index incx,
                   const __Value* beta, __Value* const y[], __Index incy, __Index batchCount)
__HEDDLE_EXTENSION(__X(gemvStridedBatched), cublasOperation_t trans, __Index m, __Index n,
                   const __Value* alpha, const __Value* A, __Index lda, long long strideA, const __Value* x,
                   __Index incx, long long stridex, const __Value* beta, __Value* y, __Index incy,
                   long long stridey, __Index batchCount)

#if __HEDDLE_IF_COMPLEX
__HEDDLE_ROUTINE(__X(hemv), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* A,
                 __Index lda, const __Value* x, __Index incx, const __Value* beta, __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(hbmv), cublasFillMode_t uplo, __Index n, __Index k, const __Value* alpha,
                 const __Value* A, __Index lda, const __Value* x, __Index incx, const __Value* beta,
                 __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(hpmv), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* AP,
                 const __Value* x, __Index incx, const __Value* beta, __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(geru), __Index m, __Index n, const __Value* alpha, const __Value* x, __Index incx,
                 const __Value* y, __Index incy, __Value* A, __Index lda)
__HEDDLE_ROUTINE(__X(gerc), __Index m, __Index n, const __Value* alpha, const __Value* x, __Index incx,
                 const __Value* y, __Index incy, __Value* A, __Index lda)
__HEDDLE_ROUTINE(__X(her), cublasFillMode_t uplo, __Index n, const __Real* alpha, const __Value* x,
                 __Index incx, __Value* A, __Index lda)
__HEDDLE_ROUTINE(__X(hpr), cublasFillMode_t uplo, __Index n, const __Real* alpha, const __Value* x,
                 __Index incx, __Value* AP)
__HEDDLE_ROUTINE(__X(her2), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* x,
                 __Index incx, const __Value* y, __Index incy, __Value* A, __Index lda)
__HEDDLE_ROUTINE(__X(hpr2), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* x,
                 __Index incx, const __Value* y, __Index incy, __Value* AP)
#else
__HEDDLE_ROUTINE(__X(sbmv), cublasFillMode_t uplo, __Index n, __Index k, const __Value* alpha,
                 const __Value* A, __Index lda, const __Value* x, __Index incx, const __Value* beta,
                 __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(spmv), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* AP,
                 const __Value* x, __Index incx, const __Value* beta, __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(ger), __Index m, __Index n, const __Value* alpha, const __Value* x, __Index incx,
                 const __Value* y, __Index incy, __Value* A, __Index lda)
__HEDDLE_ROUTINE(__X(spr), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* x,
                 __Index incx, __Value* AP)
__HEDDLE_ROUTINE(__X(spr2), cublasFillMode_t uplo, __Index n, const __Value* alpha, const __Value* x,
                 __Index incx, const __Value* y, __Index incy, __Value* AP)
#endif

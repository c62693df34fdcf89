/* The routines of cublas.h, each with its result's type. See each_type.h. */

__HEDDLE_LEGACY(__IX(amax), int, int n, const __Value* x, int incx)
__HEDDLE_LEGACY(__IX(amin), int, int n, const __Value* x, int incx)
__HEDDLE_LEGACY(__RX(asum), __Real, int n, const __Value* x, int incx)
__HEDDLE_LEGACY(__RX(nrm2), __Real, int n, const __Value* x, int incx)
__HEDDLE_LEGACY(__X(axpy), void, int n, __Value alpha, const __Value* x, int incx, __Value* y, int incy)
__HEDDLE_LEGACY(__X(copy), void, int n, const __Value* x, int incx, __Value* y, int incy)
__HEDDLE_LEGACY(__X(scal), void, int n, __Value alpha, __Value* x, int incx)
__HEDDLE_LEGACY(__X(swap), void, int n, __Value* x, int incx, __Value* y, int incy)
__HEDDLE_LEGACY(__X(rot), void, int n, __Value* x, int incx, __Value* y, int incy, __Real c, __Value s)
__HEDDLE_LEGACY(__X(gemv), void, char trans, int m, int n, __Value alpha, const __Value* A, int lda,
                const __Value* x, int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(gbmv), void, char trans, int m, int n, int kl, int ku, __Value alpha, const __Value* A,
                int lda, const __Value* x, int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(trmv), void, char uplo, char trans, char diag, int n, const __Value* A, int lda,
                __Value* x, int incx)
__HEDDLE_LEGACY(__X(tbmv), void, char uplo, char trans, char diag, int n, int k, const __Value* A, int lda,
                __Value* x, int incx)
__HEDDLE_LEGACY(__X(tpmv), void, char uplo, char trans, char diag, int n, const __Value* AP, __Value* x,
                int incx)
__HEDDLE_LEGACY(__X(trsv), void, char uplo, char trans, char diag, int n, const __Value* A, int lda,
                __Value* x, int incx)
__HEDDLE_LEGACY(__X(tbsv), void, char uplo, char trans, char diag, int n, int k, const __Value* A, int lda,
                __Value* x, int incx)
__HEDDLE_LEGACY(__X(tpsv), void, char uplo, char trans, char diag, int n, const __Value* AP, __Value* x,
                int incx)
__HEDDLE_LEGACY(__X(gemm), void, char transa, char transb, int m, int n, int k, __Value alpha,
                const __Value* A, int lda, const __Value* B, int ldb, __Value beta, __Value* C, int ldc)
__HEDDLE_LEGACY(__X(symm), void, char side, char uplo, int m, int n, __Value alpha, const __Value* A, int lda,
                const __Value* B, int ldb, __Value beta, __Value* C, int ldc)
__HEDDLE_LEGACY(__X(syrk), void, char uplo, char trans, int n, int k, __Value alpha, const __Value* A,
                int lda, __Value beta, __Value* C, int ldc)
__HEDDLE_LEGACY(__X(syr2k), void, char uplo, char trans, int n, int k, __Value alpha, const __Value* A,
                int lda, const __Value* B, int ldb, __Value beta, __Value* C, int ldc)
__HEDDLE_LEGACY(__X(trsm), void, char side, char uplo, char trans, char diag, int m, int n, __Value alpha,
                const __Value* A, int lda, __Value* B, int ldb)
__HEDDLE_LEGACY(__X(trmm), void, char side, char uplo, char trans, char diag, int m, int n, __Value alpha,
                const __Value* A, int lda, __Value* B, int ldb)

#if __HEDDLE_IF_COMPLEX
__HEDDLE_LEGACY(__X(dotu), __Value, int n, const __Value* x, int incx, const __Value* y, int incy)
__HEDDLE_LEGACY(__X(dotc), __Value, int n, const __Value* x, int incx, const __Value* y, int incy)
__HEDDLE_LEGACY(__XR(scal), void, int n, __Real alpha, __Value* x, int incx)
__HEDDLE_LEGACY(__XR(rot), void, int n, __Value* x, int incx, __Value* y, int incy, __Real c, __Real s)
__HEDDLE_LEGACY(__X(rotg), void, __Value* a, __Value b, __Real* c, __Value* s)
__HEDDLE_LEGACY(__X(hemv), void, char uplo, int n, __Value alpha, const __Value* A, int lda, const __Value* x,
                int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(hbmv), void, char uplo, int n, int k, __Value alpha, const __Value* A, int lda,
                const __Value* x, int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(hpmv), void, char uplo, int n, __Value alpha, const __Value* AP, const __Value* x,
                int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(geru), void, int m, int n, __Value alpha, const __Value* x, int incx, const __Value* y,
                int incy, __Value* A, int lda)
__HEDDLE_LEGACY(__X(gerc), void, int m, int n, __Value alpha, const __Value* x, int incx, const __Value* y,
                int incy, __Value* A, int lda)
__HEDDLE_LEGACY(__X(her), void, char uplo, int n, __Real alpha, const __Value* x, int incx, __Value* A,
                int lda)
__HEDDLE_LEGACY(__X(hpr), void, char uplo, int n, __Real alpha, const __Value* x, int incx, __Value* AP)
__HEDDLE_LEGACY(__X(her2), void, char uplo, int n, __Value alpha, const __Value* x, int incx,
                const __Value* y, int incy, __Value* A, int lda)
__HEDDLE_LEGACY(__X(hpr2), void, char uplo, int n, __Value alpha, const __Value* x, int incx,
                const __Value* y, int incy, __Value* AP)
__HEDDLE_LEGACY(__X(hemm), void, char side, char uplo, int m, int n, __Value alpha, const __Value* A, int lda,
                const __Value* B, int ldb, __Value beta, __Value* C, int ldc)
__HEDDLE_LEGACY(__X(herk), void, char uplo, char trans, int n, int k, __Real alpha, const __Value* A, int lda,
                __Real beta, __Value* C, int ldc)
__HEDDLE_LEGACY(__X(her2k), void, char uplo, char trans, int n, int k, __Value alpha, const __Value* A,
                int lda, const __Value* B, int ldb, __Real beta, __Value* C, int ldc)
#else
__HEDDLE_LEGACY(__X(dot), __Value, int n, const __Value* x, int incx, const __Value* y, int incy)
__HEDDLE_LEGACY(__X(rotg), void, __Value* a, __Value* b, __Value* c, __Value* s)
__HEDDLE_LEGACY(__X(rotm), void, int n, __Value* x, int incx, __Value* y, int incy, const __Value* param)
__HEDDLE_LEGACY(__X(rotmg), void, __Value* d1, __Value* d2, __Value* x1, const __Value* y1, __Value* param)
__HEDDLE_LEGACY(__X(symv), void, char uplo, int n, __Value alpha, const __Value* A, int lda, const __Value* x,
                int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(syr), void, char uplo, int n, __Value alpha, const __Value* x, int incx, __Value* A,
                int lda)
__HEDDLE_LEGACY(__X(syr2), void, char uplo, int n, __Value alpha, const __Value* x, int incx,
                const __Value* y, int incy, __Value* A, int lda)
__HEDDLE_LEGACY(__X(sbmv), void, char uplo, int n, int k, __Value alpha, const __Value* A, int lda,
                const __Value* x, int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(spmv), void, char uplo, int n, __Value alpha, const __Value* AP, const __Value* x,
                int incx, __Value beta, __Value* y, int incy)
__HEDDLE_LEGACY(__X(ger), void, int m, int n, __Value alpha, const __Value* x, int incx, const __Value* y,
                int incy, __Value* A, int lda)
__HEDDLE_LEGACY(__X(spr), void, char uplo, int n, __Value alpha, const __Value* x, int incx, __Value* AP)
__HEDDLE_LEGACY(__X(spr2), void, char uplo, int n, __Value alpha, const __Value* x, int incx,
                const __Value* y, int incy, __Value* AP)
#endif

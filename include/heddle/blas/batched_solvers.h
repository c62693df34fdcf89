/* LU factorisation of many small matrices. See each_type.h. */

#if !__HEDDLE_IF_WIDE
__HEDDLE_EXTENSION(__X(getrfBatched), int n, __Value* const A[], int lda, int* pivots, int* info,
                   int batchCount)
__HEDDLE_EXTENSION(__X(getrsBatched), cublasOperation_t trans, int n, int nrhs, const __Value* const A[],
                   int lda, const int* pivots, __Value* const B[], int ldb, int* info, int batchCount)
__HEDDLE_EXTENSION(__X(getriBatched), int n, const __Value* const A[], int lda, const int* pivots,
                   __Value* const C[], int ldc, int* info, int batchCount)
__HEDDLE_EXTENSION(__X(matinvBatched), int n, const __Value* const A[], int lda, __Value* const C[], int ldc,
                   int* info, int batchCount)
#endif

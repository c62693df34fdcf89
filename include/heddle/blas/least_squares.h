/* QR factorisation of many small matrices. See each_type.h. */

#if !__HEDDLE_IF_WIDE
__HEDDLE_EXTENSION(__X(geqrfBatched), int m, int n, __Value* const A[], int lda, __Value* const tau[],
                   int* info, int batchCount)
__HEDDLE_EXTENSION(__X(gelsBatched), cublasOperation_t trans, int m, int n, int nrhs, __Value* const A[],
                   int lda, __Value* const C[], int ldc, int* info, int* deviceInfo, int batchCount)
#endif

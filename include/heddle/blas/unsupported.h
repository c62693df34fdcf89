/* Routines that programs can name, and that return CUBLAS_STATUS_NOT_SUPPORTED. See each_type.h. */

#if !__HEDDLE_IF_WIDE
__HEDDLE_EXTENSION(__X(geqrfBatched), int m, int n, __Value* const A[], int lda, __Value* const tau[],
                   int* info, int batchCount)
__HEDDLE_EXTENSION(__X(gelsBatched), cublasOperation_t trans, int m, int n, int nrhs, __Value* const A[],
                   int lda, __Value* const C[], int ldc, int* info, int* deviceInfo, int batchCount)
#endif

#if __HEDDLE_ONCE && !__HEDDLE_IF_WIDE
__HEDDLE_EXTENSION(cublasRotgEx, void* a, void* b, cudaDataType abType, void* c, void* s, cudaDataType csType,
                   cudaDataType executionType)
__HEDDLE_EXTENSION(cublasRotmgEx, void* d1, cudaDataType d1Type, void* d2, cudaDataType d2Type, void* x1,
                   cudaDataType x1Type, const void* y1, cudaDataType y1Type, void* param,
                   cudaDataType paramType, cudaDataType executionType)
#endif

#if __HEDDLE_PICK(0, 0, 1, 0)
__HEDDLE_EXTENSION(__X(syrkEx), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                   const __Value* alpha, const void* A, cudaDataType Atype, __Index lda, const __Value* beta,
                   void* C, cudaDataType Ctype, __Index ldc)
__HEDDLE_EXTENSION(__X(syrk3mEx), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                   const __Value* alpha, const void* A, cudaDataType Atype, __Index lda, const __Value* beta,
                   void* C, cudaDataType Ctype, __Index ldc)
__HEDDLE_EXTENSION(__X(herkEx), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                   const __Real* alpha, const void* A, cudaDataType Atype, __Index lda, const __Real* beta,
                   void* C, cudaDataType Ctype, __Index ldc)
__HEDDLE_EXTENSION(__X(herk3mEx), cublasFillMode_t uplo, cublasOperation_t trans, __Index n, __Index k,
                   const __Real* alpha, const void* A, cudaDataType Atype, __Index lda, const __Real* beta,
                   void* C, cudaDataType Ctype, __Index ldc)
#endif

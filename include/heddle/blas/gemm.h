/* The forms of GEMM. See each_type.h. */

__HEDDLE_ROUTINE(__X(gemm), cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                 __Index k, const __Value* alpha, const __Value* A, __Index lda, const __Value* B,
                 __Index ldb, const __Value* beta, __Value* C, __Index ldc)
__HEDDLE_EXTENSION(__X(gemmBatched), cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   __Index k, const __Value* alpha, const __Value* const A[], __Index lda,
                   const __Value* const B[], __Index ldb, const __Value* beta, __Value* const C[],
                   __Index ldc, __Index batchCount)
__HEDDLE_EXTENSION(__X(gemmStridedBatched), cublasOperation_t transa, cublasOperation_t transb, __Index m,
                   __Index n, __Index k, const __Value* alpha, const __Value* A, __Index lda,
                   long long strideA, const __Value* B, __Index ldb, long long strideB, const __Value* beta,
                   __Value* C, __Index ldc, long long strideC, __Index batchCount)

#if __HEDDLE_IF_COMPLEX
__HEDDLE_EXTENSION(__X(gemm3m), cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   __Index k, const __Value* alpha, const __Value* A, __Index lda, const __Value* B,
                   __Index ldb, const __Value* beta, __Value* C, __Index ldc)
#else
__HEDDLE_EXTENSION(__X(gemmGroupedBatched), const cublasOperation_t transa[],
                   const cublasOperation_t transb[], const __Index m[], const __Index n[], const __Index k[],
                   const __Value alpha[], const __Value* const A[], const __Index lda[],
                   const __Value* const B[], const __Index ldb[], const __Value beta[], __Value* const C[],
                   const __Index ldc[], __Index groupCount, const __Index groupSize[])
#endif

#if __HEDDLE_PICK(0, 0, 1, 0)
__HEDDLE_EXTENSION(cublasCgemmEx, cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   __Index k, const __Value* alpha, const void* A, cudaDataType Atype, __Index lda,
                   const void* B, cudaDataType Btype, __Index ldb, const __Value* beta, void* C,
                   cudaDataType Ctype, __Index ldc)
__HEDDLE_EXTENSION(__X(gemm3mEx), cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   __Index k, const __Value* alpha, const void* A, cudaDataType Atype, __Index lda,
                   const void* B, cudaDataType Btype, __Index ldb, const __Value* beta, void* C,
                   cudaDataType Ctype, __Index ldc)
__HEDDLE_EXTENSION(__X(gemm3mBatched), cublasOperation_t transa, cublasOperation_t transb, __Index m,
                   __Index n, __Index k, const __Value* alpha, const __Value* const A[], __Index lda,
                   const __Value* const B[], __Index ldb, const __Value* beta, __Value* const C[],
                   __Index ldc, __Index batchCount)
__HEDDLE_EXTENSION(__X(gemm3mStridedBatched), cublasOperation_t transa, cublasOperation_t transb, __Index m,
                   __Index n, __Index k, const __Value* alpha, const __Value* A, __Index lda,
                   long long strideA, const __Value* B, __Index ldb, long long strideB, const __Value* beta,
                   __Value* C, __Index ldc, long long strideC, __Index batchCount)
#endif

#if __HEDDLE_ONCE
__HEDDLE_EXTENSION(cublasSgemmEx, cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   __Index k, const __Value* alpha, const void* A, cudaDataType Atype, __Index lda,
                   const void* B, cudaDataType Btype, __Index ldb, const __Value* beta, void* C,
                   cudaDataType Ctype, __Index ldc)
__HEDDLE_EXTENSION(cublasGemmEx, cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   __Index k, const void* alpha, const void* A, cudaDataType Atype, __Index lda,
                   const void* B, cudaDataType Btype, __Index ldb, const void* beta, void* C,
                   cudaDataType Ctype, __Index ldc, cublasComputeType_t computeType, cublasGemmAlgo_t algo)
__HEDDLE_EXTENSION(cublasGemmBatchedEx, cublasOperation_t transa, cublasOperation_t transb, __Index m,
                   __Index n, __Index k, const void* alpha, const void* const A[], cudaDataType Atype,
                   __Index lda, const void* const B[], cudaDataType Btype, __Index ldb, const void* beta,
                   void* const C[], cudaDataType Ctype, __Index ldc, __Index batchCount,
                   cublasComputeType_t computeType, cublasGemmAlgo_t algo)
__HEDDLE_EXTENSION(cublasGemmStridedBatchedEx, cublasOperation_t transa, cublasOperation_t transb, __Index m,
                   __Index n, __Index k, const void* alpha, const void* A, cudaDataType Atype, __Index lda,
                   long long strideA, const void* B, cudaDataType Btype, __Index ldb, long long strideB,
                   const void* beta, void* C, cudaDataType Ctype, __Index ldc, long long strideC,
                   __Index batchCount, cublasComputeType_t computeType, cublasGemmAlgo_t algo)
__HEDDLE_EXTENSION(cublasGemmGroupedBatchedEx, const cublasOperation_t transa[],
                   const cublasOperation_t transb[], const __Index m[], const __Index n[], const __Index k[],
                   const void* alpha, const void* const A[], cudaDataType Atype, const __Index lda[],
                   const void* const B[], cudaDataType Btype, const __Index ldb[], const void* beta,
                   void* const C[], cudaDataType Ctype, const __Index ldc[], __Index groupCount,
                   const __Index groupSize[], cublasComputeType_t computeType)
#ifdef __cplusplus
__HEDDLE_EXTENSION(cublasHgemm, cublasOperation_t transa, cublasOperation_t transb, __Index m, __Index n,
                   __Index k, const __half* alpha, const __half* A, __Index lda, const __half* B, __Index ldb,
                   const __half* beta, __half* C, __Index ldc)
__HEDDLE_EXTENSION(cublasHgemmBatched, cublasOperation_t transa, cublasOperation_t transb, __Index m,
                   __Index n, __Index k, const __half* alpha, const __half* const A[], __Index lda,
                   const __half* const B[], __Index ldb, const __half* beta, __half* const C[], __Index ldc,
                   __Index batchCount)
__HEDDLE_EXTENSION(cublasHgemmStridedBatched, cublasOperation_t transa, cublasOperation_t transb, __Index m,
                   __Index n, __Index k, const __half* alpha, const __half* A, __Index lda, long long strideA,
                   const __half* B, __Index ldb, long long strideB, const __half* beta, __half* C,
                   __Index ldc, long long strideC, __Index batchCount)
#endif
#endif

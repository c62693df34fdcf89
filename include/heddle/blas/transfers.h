/* Copies to the device (Set) and from it (Get). They take no handle. See each_type.h. */

#if __HEDDLE_ONCE
__HEDDLE_TRANSFER(cublasSetVector, __Index n, __Index elemSize, const void* x, __Index incx, void* y,
                  __Index incy)
__HEDDLE_TRANSFER(cublasGetVector, __Index n, __Index elemSize, const void* x, __Index incx, void* y,
                  __Index incy)
__HEDDLE_TRANSFER(cublasSetVectorAsync, __Index n, __Index elemSize, const void* x, __Index incx, void* y,
                  __Index incy, cudaStream_t stream)
__HEDDLE_TRANSFER(cublasGetVectorAsync, __Index n, __Index elemSize, const void* x, __Index incx, void* y,
                  __Index incy, cudaStream_t stream)
__HEDDLE_TRANSFER(cublasSetMatrix, __Index rows, __Index cols, __Index elemSize, const void* A, __Index lda,
                  void* B, __Index ldb)
__HEDDLE_TRANSFER(cublasGetMatrix, __Index rows, __Index cols, __Index elemSize, const void* A, __Index lda,
                  void* B, __Index ldb)
__HEDDLE_TRANSFER(cublasSetMatrixAsync, __Index rows, __Index cols, __Index elemSize, const void* A,
                  __Index lda, void* B, __Index ldb, cudaStream_t stream)
__HEDDLE_TRANSFER(cublasGetMatrixAsync, __Index rows, __Index cols, __Index elemSize, const void* A,
                  __Index lda, void* B, __Index ldb, cudaStream_t stream)
#endif

/* The legacy API of cuBLAS. It has no handles, takes scalars by value, and leaves failures to cublasGetError.
 */
#pragma once

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give different functions the same names; include only one of them"
#endif
#define CUBLAS_H_

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

__HEDDLE_RUNTIME_BEGIN

cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasGetVersion(int* version);
cublasStatus_t cublasAlloc(int n, int elemSize, void** pointer);
cublasStatus_t cublasFree(void* pointer);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

#define __HEDDLE_LEGACY(name, Result, ...) Result name(__VA_ARGS__);
#define __HEDDLE_TABLE "legacy.h"
#include "heddle/blas/each_type.h"
#undef __HEDDLE_TABLE
#undef __HEDDLE_LEGACY

__HEDDLE_RUNTIME_END

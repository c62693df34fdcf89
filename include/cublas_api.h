/* cuBLAS. Programs include cublas_v2.h, or cublas.h for the legacy API; this is what those share. */
#pragma once

#define CUBLAS_API_H_

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "heddle/blas/types.h"
#include "library_types.h"

#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#ifndef CUBLASWINAPI
#define CUBLASWINAPI
#endif
#ifndef CUBLASAPI
#define CUBLASAPI
#endif

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

__HEDDLE_RUNTIME_BEGIN

const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);
size_t cublasGetCudartVersion(void);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value);

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count);
cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t strategy);
cublasStatus_t cublasGetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t* strategy);

cublasStatus_t cublasLoggerConfigure(int on, int toStdout, int toStderr, const char* fileName);
cublasStatus_t cublasSetLoggerCallback(cublasLogCallback callback);
cublasStatus_t cublasGetLoggerCallback(cublasLogCallback* callback);

/* The rest are in tables, which heddle/blas/each_type.h explains. */
#define __HEDDLE_ROUTINE(name, ...) \
  cublasStatus_t __HEDDLE_WIDE(__HEDDLE_JOIN(name, _v2))(cublasHandle_t handle, __VA_ARGS__);
#define __HEDDLE_EXTENSION(name, ...) cublasStatus_t __HEDDLE_WIDE(name)(cublasHandle_t handle, __VA_ARGS__);
#define __HEDDLE_TRANSFER(name, ...) cublasStatus_t __HEDDLE_WIDE(name)(__VA_ARGS__);
#define __HEDDLE_TABLE "routines.h"
#include "heddle/blas/each_width.h"
#undef __HEDDLE_ROUTINE
#undef __HEDDLE_EXTENSION
#undef __HEDDLE_TRANSFER

__HEDDLE_RUNTIME_END

#ifdef __cplusplus
#include "heddle/blas/earlier_signatures.h"
#endif

/* cuBLAS with handles: each function NAME_v2 of cublas_api.h is also known as NAME. */
#pragma once

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give different functions the same names; include only one of them"
#endif
#define CUBLAS_V2_H_

#include "cublas_api.h"

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

__HEDDLE_RUNTIME_BEGIN

#define __HEDDLE_ROUTINE(name, ...)   \
  cublasStatus_t __HEDDLE_WIDE(name)( \
      cublasHandle_t handle, __VA_ARGS__) __asm__(__HEDDLE_SPELL(__HEDDLE_WIDE(__HEDDLE_JOIN(name, _v2))));
#define __HEDDLE_EXTENSION(name, ...)
#define __HEDDLE_TRANSFER(name, ...)
#define __HEDDLE_TABLE "routines.h"
#include "heddle/blas/each_width.h"
#undef __HEDDLE_ROUTINE
#undef __HEDDLE_EXTENSION
#undef __HEDDLE_TRANSFER

__HEDDLE_RUNTIME_END

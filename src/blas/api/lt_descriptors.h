// What cuBLASLt's descriptors hold. Each is plain data that fits its opaque type, since a program may give
// the storage itself. The fields have the types that the attributes are documented with.
#pragma once

#include <cublasLt.h>

namespace heddle::blas::lt {

struct Layout {
  uint32_t mark = 0;  // shows that Init has filled a program's storage
  cudaDataType type;
  uint64_t rows, columns;
  int64_t ld;
  int64_t batchStride = 0, planeOffset = 0;
  int32_t order = CUBLASLT_ORDER_COL, batchCount = 1, batchMode = CUBLASLT_BATCH_MODE_STRIDED;
};

struct Matmul {
  uint32_t mark = 0;
  cublasComputeType_t computeType;
  cudaDataType scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N, transc = CUBLAS_OP_N;
  int32_t fillMode = CUBLAS_FILL_MODE_FULL;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  int32_t biasType = -1, auxType = -1;  // by default, D's
  void *bias = nullptr, *aux = nullptr;
  int64_t biasBatchStride = 0, auxLd = 0, auxBatchStride = 0, alphaBatchStride = 0;
  int32_t smCountTarget = 0;
  int8_t fastAccumulation = 0;
  // For FP8 and narrower types.
  void* scales[8] = {};
  int32_t scaleModes[6] = {};
};

struct Transform {
  uint32_t mark = 0;
  cudaDataType scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
};

// The one algorithm meets every preference.
struct Preference {
  uint32_t mark = 0;
  uint32_t searchMode = CUBLASLT_SEARCH_BEST_FIT, reductionSchemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t alignments[4] = {256, 256, 256, 256};
  float mostWaves = 0;
  uint64_t mostWorkspaceBytes = 0, implementations = ~uint64_t{0};
};

// `name` is the argument's.
Layout& resolve(cublasLtMatrixLayout_t layout, const char* name);
Matmul& resolve(cublasLtMatmulDesc_t desc, const char* name);
Transform& resolve(cublasLtMatrixTransformDesc_t desc, const char* name);
Preference& resolve(cublasLtMatmulPreference_t preference, const char* name);

}  // namespace heddle::blas::lt

/* Handles, versions and statuses. */
#pragma once

#include <stdint.h>

#include "../../library_types.h"
#include "../runtime/base.h"

#define CUDNNWINAPI
#define CUDNN_DEPRECATED

typedef struct cudnnContext* cudnnHandle_t;
typedef struct cudnnRuntimeTag_t cudnnRuntimeTag_t;

typedef enum {
  CUDNN_STATUS_SUCCESS = 0,
  CUDNN_STATUS_NOT_INITIALIZED = 1001,
  CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH,
  CUDNN_STATUS_SERIALIZATION_VERSION_MISMATCH,
  CUDNN_STATUS_DEPRECATED,
  CUDNN_STATUS_LICENSE_ERROR,
  CUDNN_STATUS_RUNTIME_IN_PROGRESS,
  CUDNN_STATUS_RUNTIME_FP_OVERFLOW,
  CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED,
  CUDNN_STATUS_BAD_PARAM = 2000,
  CUDNN_STATUS_INVALID_VALUE,
  CUDNN_STATUS_BAD_PARAM_NULL_POINTER,
  CUDNN_STATUS_BAD_PARAM_MISALIGNED_POINTER,
  CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED,
  CUDNN_STATUS_BAD_PARAM_OUT_OF_BOUND,
  CUDNN_STATUS_BAD_PARAM_SIZE_INSUFFICIENT,
  CUDNN_STATUS_BAD_PARAM_STREAM_MISMATCH,
  CUDNN_STATUS_BAD_PARAM_SHAPE_MISMATCH,
  CUDNN_STATUS_BAD_PARAM_DUPLICATED_ENTRIES,
  CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE,
  CUDNN_STATUS_BAD_PARAM_CUDA_GRAPH_MISMATCH,
  CUDNN_STATUS_BAD_PARAM_DESCRIPTOR_TYPE,
  CUDNN_STATUS_NOT_SUPPORTED = 3000,
  CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN,
  CUDNN_STATUS_NOT_SUPPORTED_SHAPE,
  CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE,
  CUDNN_STATUS_NOT_SUPPORTED_LAYOUT,
  CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER,
  CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDART,
  CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH,
  CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING,
  CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE,
  CUDNN_STATUS_NOT_SUPPORTED_SHARED_MEMORY_INSUFFICIENT,
  CUDNN_STATUS_NOT_SUPPORTED_PADDING,
  CUDNN_STATUS_NOT_SUPPORTED_BAD_LAUNCH_PARAM,
  CUDNN_STATUS_NOT_SUPPORTED_CUDA_GRAPH_NATIVE_API,
  CUDNN_STATUS_NOT_SUPPORTED_INVALID_DYNAMIC_SHAPE,
  CUDNN_STATUS_INTERNAL_ERROR = 4000,
  CUDNN_STATUS_INTERNAL_ERROR_COMPILATION_FAILED,
  CUDNN_STATUS_INTERNAL_ERROR_UNEXPECTED_VALUE,
  CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED,
  CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED,
  CUDNN_STATUS_INTERNAL_ERROR_BAD_LAUNCH_PARAM,
  CUDNN_STATUS_INTERNAL_ERROR_TEXTURE_CREATION_FAILED,
  CUDNN_STATUS_EXECUTION_FAILED = 5000,
  CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER,
  CUDNN_STATUS_EXECUTION_FAILED_CUBLAS,
  CUDNN_STATUS_EXECUTION_FAILED_CUDART,
  CUDNN_STATUS_EXECUTION_FAILED_CURAND,
  /* The names of versions 7 and 8. */
  CUDNN_STATUS_ALLOC_FAILED = CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED,
  CUDNN_STATUS_ARCH_MISMATCH = CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH,
  CUDNN_STATUS_MAPPING_ERROR = CUDNN_STATUS_INTERNAL_ERROR_TEXTURE_CREATION_FAILED,
  CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING = CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING,
  CUDNN_STATUS_VERSION_MISMATCH = CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH
} cudnnStatus_t;

#define CUDNN_STATUS_SPECIFIC_ERROR(status) ((status) % 1000)
#define CUDNN_STATUS_CATEGORY(status) ((status) - CUDNN_STATUS_SPECIFIC_ERROR(status))
#define CUDNN_STATUS_FULL_ERROR_CODE(category, specific) ((cudnnStatus_t)((int)(category) + (int)(specific)))

typedef enum {
  CUDNN_ERRQUERY_RAWCODE,
  CUDNN_ERRQUERY_NONBLOCKING,
  CUDNN_ERRQUERY_BLOCKING
} cudnnErrQueryMode_t;

typedef enum { CUDNN_SEV_FATAL, CUDNN_SEV_ERROR, CUDNN_SEV_WARNING, CUDNN_SEV_INFO } cudnnSeverity_t;
#define CUDNN_SEV_ERROR_EN 2U
#define CUDNN_SEV_WARNING_EN 4U
#define CUDNN_SEV_INFO_EN 8U

typedef struct cudnnDebugStruct {
  unsigned cudnn_version;
  cudnnStatus_t cudnnStatus;
  unsigned time_sec, time_usec, time_delta;
  cudnnHandle_t handle;
  cudaStream_t stream;
  unsigned long long pid, tid;
  int cudaDeviceId;
  int reserved[15];
} cudnnDebug_t;

typedef void (*cudnnCallback_t)(cudnnSeverity_t severity, void* userData, const cudnnDebug_t* details,
                                const char* message);

__HEDDLE_RUNTIME_BEGIN

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle);
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle);
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);
cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream);

const char* cudnnGetErrorString(cudnnStatus_t status);
void cudnnGetLastErrorString(char* message, size_t capacity);
cudnnStatus_t cudnnQueryRuntimeError(cudnnHandle_t handle, cudnnStatus_t* status, cudnnErrQueryMode_t mode,
                                     cudnnRuntimeTag_t* tag);
cudnnStatus_t cudnnSetCallback(unsigned mask, void* userData, cudnnCallback_t callback);
cudnnStatus_t cudnnGetCallback(unsigned* mask, void** userData, cudnnCallback_t* callback);

size_t cudnnGetVersion(void);
size_t cudnnGetCudartVersion(void);
size_t cudnnGetMaxDeviceVersion(void);
cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int* value);

/* Heddle's cuDNN is one library, so its parts always agree. */
cudnnStatus_t cudnnGraphVersionCheck(void);
cudnnStatus_t cudnnOpsVersionCheck(void);
cudnnStatus_t cudnnCnnVersionCheck(void);
cudnnStatus_t cudnnAdvVersionCheck(void);
#define cudnnOpsInferVersionCheck cudnnOpsVersionCheck
#define cudnnOpsTrainVersionCheck cudnnOpsVersionCheck
#define cudnnCnnInferVersionCheck cudnnCnnVersionCheck
#define cudnnCnnTrainVersionCheck cudnnCnnVersionCheck
#define cudnnAdvInferVersionCheck cudnnAdvVersionCheck
#define cudnnAdvTrainVersionCheck cudnnAdvVersionCheck

__HEDDLE_RUNTIME_END

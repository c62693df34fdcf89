/* The types of the pointers that cuGetProcAddress and cudaGetDriverEntryPoint return, for the functions that
 * programs look up that way. A name ends with the CUDA version that introduced its signature; CUDA 12 also
 * had it without. */
#pragma once

#include "cuda.h"

#define __HEDDLE_POINTER_TYPE(name, version) typedef __typeof__(&name) PFN_##name##_v##version, PFN_##name;

__HEDDLE_POINTER_TYPE(cuInit, 2000)
__HEDDLE_POINTER_TYPE(cuDriverGetVersion, 2020)
__HEDDLE_POINTER_TYPE(cuGetErrorName, 6000)
__HEDDLE_POINTER_TYPE(cuGetErrorString, 6000)
__HEDDLE_POINTER_TYPE(cuGetProcAddress, 12000)

__HEDDLE_POINTER_TYPE(cuDeviceGet, 2000)
__HEDDLE_POINTER_TYPE(cuDeviceGetAttribute, 2000)
__HEDDLE_POINTER_TYPE(cuDeviceGetCount, 2000)
__HEDDLE_POINTER_TYPE(cuDeviceGetName, 2000)
__HEDDLE_POINTER_TYPE(cuDevicePrimaryCtxRetain, 7000)
__HEDDLE_POINTER_TYPE(cuCtxGetCurrent, 4000)
__HEDDLE_POINTER_TYPE(cuCtxGetDevice, 2000)
__HEDDLE_POINTER_TYPE(cuCtxSetCurrent, 4000)

__HEDDLE_POINTER_TYPE(cuModuleGetFunction, 2000)
__HEDDLE_POINTER_TYPE(cuModuleLoad, 2000)
__HEDDLE_POINTER_TYPE(cuModuleLoadData, 2000)
__HEDDLE_POINTER_TYPE(cuModuleLoadDataEx, 2010)
__HEDDLE_POINTER_TYPE(cuModuleUnload, 2000)
__HEDDLE_POINTER_TYPE(cuFuncGetAttribute, 2020)
__HEDDLE_POINTER_TYPE(cuFuncSetAttribute, 9000)
__HEDDLE_POINTER_TYPE(cuLaunchKernel, 4000)
__HEDDLE_POINTER_TYPE(cuLaunchKernelEx, 11060)

__HEDDLE_POINTER_TYPE(cuMemAddressFree, 10020)
__HEDDLE_POINTER_TYPE(cuMemAddressReserve, 10020)
__HEDDLE_POINTER_TYPE(cuMemAlloc, 3020)
__HEDDLE_POINTER_TYPE(cuMemCreate, 10020)
__HEDDLE_POINTER_TYPE(cuMemFree, 3020)
__HEDDLE_POINTER_TYPE(cuMemGetAddressRange, 3020)
__HEDDLE_POINTER_TYPE(cuMemGetAllocationGranularity, 10020)
__HEDDLE_POINTER_TYPE(cuMemMap, 10020)
__HEDDLE_POINTER_TYPE(cuMemRelease, 10020)
__HEDDLE_POINTER_TYPE(cuMemSetAccess, 10020)
__HEDDLE_POINTER_TYPE(cuMemUnmap, 10020)
__HEDDLE_POINTER_TYPE(cuPointerGetAttribute, 4000)

__HEDDLE_POINTER_TYPE(cuTensorMapEncodeIm2col, 12000)
__HEDDLE_POINTER_TYPE(cuTensorMapEncodeTiled, 12000)
__HEDDLE_POINTER_TYPE(cuTensorMapReplaceAddress, 12000)

#undef __HEDDLE_POINTER_TYPE

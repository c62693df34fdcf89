// Kernels' attributes and occupancy, and libraries of kernels that a program loads itself.
#include "runtime/context.h"
#include "runtime/launch.h"

using namespace heddle::runtime;

namespace {

// A __global__ function as the device's primary context has it.
CUfunction functionOn(int device, const Symbol& kernel) {
  CUcontext context = primaryContext(device);
  check(cuCtxPushCurrent_v2(context));
  std::unique_ptr<CUctx_st, void (*)(CUcontext)> pushed(
      context, [](CUcontext popped) { cuCtxPopCurrent_v2(&popped); });
  check(cuCtxGetId(context, &thisThread.context));
  return findKernel(kernel.host).function;
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return entry([&] {
    cudaFuncAttributes& result = required(attr, "attr");
    CUfunction function = findKernel(func).function;
    auto get = [&](CUfunction_attribute attribute) {
      int value = 0;
      check(cuFuncGetAttribute(&value, attribute, function));
      return value;
    };
    result = {
        .sharedSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)),
        .constSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)),
        .localSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)),
        .maxThreadsPerBlock = get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .numRegs = get(CU_FUNC_ATTRIBUTE_NUM_REGS),
        .ptxVersion = get(CU_FUNC_ATTRIBUTE_PTX_VERSION),
        .binaryVersion = get(CU_FUNC_ATTRIBUTE_BINARY_VERSION),
        .cacheModeCA = get(CU_FUNC_ATTRIBUTE_CACHE_MODE_CA),
        .maxDynamicSharedSizeBytes = get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
        .preferredShmemCarveout = get(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT),
        .clusterDimMustBeSet = get(CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET),
        .requiredClusterWidth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
        .requiredClusterHeight = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
        .requiredClusterDepth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH),
        .clusterSchedulingPolicyPreference = get(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE),
        .nonPortableClusterSizeAllowed = get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED),
    };
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return entry([&] { return forward(cuFuncSetAttribute, findKernel(func).function, attr, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache config) {
  return entry([&] { return forward(cuFuncSetCacheConfig, findKernel(func).function, config); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig config) {
  return entry([&] { return forward(cuFuncSetSharedMemConfig, findKernel(func).function, config); });
}

cudaError_t cudaFuncGetName(const char** name, const void* func) {
  return entry([&] {
    Kernel kernel = findKernel(func);
    if (kernel.symbol)
      required(name, "name") = kernel.symbol->name;
    else
      check(cuFuncGetName(name, kernel.function));
  });
}

cudaError_t cudaFuncGetParamInfo(const void* func, size_t paramIndex, size_t* paramOffset,
                                 size_t* paramSize) {
  return entry(
      [&] { return cuFuncGetParamInfo(findKernel(func).function, paramIndex, paramOffset, paramSize); });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* func) {
  return entry([&] { required(function, "function") = findKernel(func).function; });
}

// Launches take a function wherever they take a kernel. Unlike a kernel, it belongs to one context.
cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* func) {
  return entry([&] { required(kernel, "kernel") = convert<cudaKernel_t>(findKernel(func).function); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                          size_t dynamicSMemSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, func, blockSize, dynamicSMemSize,
                                                                cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize, size_t dynamicSMemSize,
                                                                   unsigned int flags) {
  return entry([&] {
    return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, findKernel(func).function,
                                                                blockSize, dynamicSMemSize, flags);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* dynamicSMemSize, const void* func,
                                                      int numBlocks, int blockSize) {
  return entry([&] {
    return cuOccupancyAvailableDynamicSMemPerBlock(dynamicSMemSize, findKernel(func).function, numBlocks,
                                                   blockSize);
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* clusterSize, const void* func,
                                                 const cudaLaunchConfig_t* config) {
  return entry([&] {
    CUlaunchConfig launch = driverConfig(required(config, "config"));
    return cuOccupancyMaxPotentialClusterSize(clusterSize, findKernel(func).function, &launch);
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* numClusters, const void* func,
                                           const cudaLaunchConfig_t* config) {
  return entry([&] {
    CUlaunchConfig launch = driverConfig(required(config, "config"));
    return cuOccupancyMaxActiveClusters(numClusters, findKernel(func).function, &launch);
  });
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code, cudaJitOption* jitOptions,
                                void** jitOptionValues, unsigned int numJitOptions,
                                cudaLibraryOption* libraryOptions, void** libraryOptionValues,
                                unsigned int numLibraryOptions) {
  return entry([&] {
    return forward(cuLibraryLoadData, library, code, jitOptions, jitOptionValues, numJitOptions,
                   libraryOptions, libraryOptionValues, numLibraryOptions);
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* fileName, cudaJitOption* jitOptions,
                                    void** jitOptionValues, unsigned int numJitOptions,
                                    cudaLibraryOption* libraryOptions, void** libraryOptionValues,
                                    unsigned int numLibraryOptions) {
  return entry([&] {
    return forward(cuLibraryLoadFromFile, library, fileName, jitOptions, jitOptionValues, numJitOptions,
                   libraryOptions, libraryOptionValues, numLibraryOptions);
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return entry([&] { return forward(cuLibraryUnload, library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return entry([&] { return forward(cuLibraryGetKernel, kernel, library, name); });
}

cudaError_t cudaLibraryGetGlobal(void** devPtr, size_t* bytes, cudaLibrary_t library, const char* name) {
  return entry([&] { return forward(cuLibraryGetGlobal, devPtr, bytes, library, name); });
}

cudaError_t cudaLibraryGetManaged(void** devPtr, size_t* bytes, cudaLibrary_t library, const char* name) {
  return entry([&] { return forward(cuLibraryGetManaged, devPtr, bytes, library, name); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attr, int value,
                                            int device) {
  return entry([&] {
    checkDevice(device);
    // The driver does not know cudaGetKernel's handles as kernels.
    auto symbol = findKernel(kernel).symbol;
    if (!symbol) return forward(cuKernelSetAttribute, attr, value, kernel, device);
    CUfunction function =
        device == currentDevice() ? findKernel(symbol->host).function : functionOn(device, *symbol);
    return forward(cuFuncSetAttribute, function, attr, value);
  });
}

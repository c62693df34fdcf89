// Device, pinned and managed memory, pools, and sharing with other processes.
#include <iterator>
#include <optional>

#include "runtime/context.h"
#include "runtime/explain.h"

using namespace heddle::runtime;

namespace {

// The driver refuses zero bytes, where the runtime gives a null pointer.
template <class Function, class... Rest>
void allocate(cudaMemoryType type, Function function, void** pointer, size_t bytes, Rest... rest) {
  required(pointer, "the pointer to set") = nullptr;
  if (bytes == 0) return;
  if (CUresult result = forward(function, pointer, bytes, rest...)) explainAllocation(result, bytes, type);
}

void allocateRows(void*& pointer, size_t& pitch, size_t width, size_t rows) {
  pointer = nullptr;
  pitch = 0;
  if (width == 0 || rows == 0) return;
  constexpr unsigned kElementBytes = 4;
  if (CUresult result = forward(cuMemAllocPitch_v2, &pointer, &pitch, width, rows, kElementBytes))
    explainAllocation(result, product(width, rows), cudaMemoryTypeDevice);
}

// Drivers before CUDA 12.2 know a location only as a device number, so that form is used where it will do.
std::optional<CUdevice> deviceNumber(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice && location.id >= 0) return location.id;
  if (location.type == cudaMemLocationTypeHost) return CU_DEVICE_CPU;
  return {};
}

// Only these can be changed, and only these are known to drivers before CUDA 13.
bool isDevicePool(const cudaMemLocation* location, cudaMemAllocationType type) {
  if (required(location, "location").type != cudaMemLocationTypeDevice) return false;
  if (location->id < 0 || location->id >= deviceCount())
    throw Failure(cudaErrorInvalidValue, "there is no device {}", location->id);
  return type == cudaMemAllocationTypePinned;
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return watchedEntry([&] { allocate(cudaMemoryTypeDevice, cuMemAlloc_v2, devPtr, size); });
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  return watchedEntry(
      [&] { allocateRows(required(devPtr, "devPtr"), required(pitch, "pitch"), width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
  return watchedEntry([&] {
    cudaPitchedPtr& result = required(pitchedDevPtr, "pitchedDevPtr");
    allocateRows(result.ptr, result.pitch, extent.width, product(extent.height, extent.depth));
    result.xsize = extent.width;
    result.ysize = extent.height;
  });
}

cudaError_t cudaFree(void* devPtr) {
  return entry([&] { return devPtr ? forward(cuMemFree_v2, devPtr) : CUDA_SUCCESS; });
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return entry([&] { return forward(cuMemGetInfo_v2, freeBytes, totalBytes); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return entry([&] {
    cudaPointerAttributes& result = required(attributes, "attributes");
    result = {};
    unsigned type = 0;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                   CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void* values[] = {&type, &result.isManaged, &result.device, &result.devicePointer, &result.hostPointer};
    check(forward(cuPointerGetAttributes, std::size(asked), asked, values, ptr));
    result.memoryType = static_cast<cudaMemoryType>(type);
    result.type = result.isManaged ? cudaMemoryTypeManaged : result.memoryType;
    if (result.type == cudaMemoryTypeUnregistered) result.device = cudaInvalidDeviceId;
  });
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return watchedEntry([&] { allocate(cudaMemoryTypeHost, cuMemHostAlloc, ptr, size, 0U); });
}

cudaError_t cudaHostAlloc(void** ptr, size_t size, unsigned int flags) {
  return watchedEntry([&] { allocate(cudaMemoryTypeHost, cuMemHostAlloc, ptr, size, flags); });
}

cudaError_t cudaFreeHost(void* ptr) {
  return entry([&] { return ptr ? cuMemFreeHost(ptr) : CUDA_SUCCESS; });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned int flags) {
  return watchedEntry([&] { return forward(cuMemHostRegister_v2, ptr, size, flags); });
}

cudaError_t cudaHostUnregister(void* ptr) {
  return entry([&] { return forward(cuMemHostUnregister, ptr); });
}

cudaError_t cudaHostGetDevicePointer(void** devPtr, void* ptr, unsigned int flags) {
  return watchedEntry([&] { return forward(cuMemHostGetDevicePointer_v2, devPtr, ptr, flags); });
}

cudaError_t cudaHostGetFlags(unsigned int* flags, void* ptr) {
  return entry([&] { return forward(cuMemHostGetFlags, flags, ptr); });
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned int flags) {
  return watchedEntry([&] { allocate(cudaMemoryTypeManaged, cuMemAllocManaged, devPtr, size, flags); });
}

cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location,
                                 unsigned int flags, cudaStream_t stream) {
  return entry([&] {
    std::optional<CUdevice> device = deviceNumber(location);
    return device && !flags ? forward(cuMemPrefetchAsync_v1, devPtr, count, *device, stream)
                            : forward(cuMemPrefetchAsync_v2, devPtr, count, location, flags, stream);
  });
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return entry([&] {
    std::optional<CUdevice> device = deviceNumber(location);
    return device ? forward(cuMemAdvise_v1, devPtr, count, advice, *device)
                  : forward(cuMemAdvise_v2, devPtr, count, advice, location);
  });
}

cudaError_t cudaMemRangeGetAttribute(void* data, size_t dataSize, cudaMemRangeAttribute attribute,
                                     const void* devPtr, size_t count) {
  return entry([&] { return forward(cuMemRangeGetAttribute, data, dataSize, attribute, devPtr, count); });
}

cudaError_t cudaMemRangeGetAttributes(void** data, size_t* dataSizes, cudaMemRangeAttribute* attributes,
                                      size_t numAttributes, const void* devPtr, size_t count) {
  return entry([&] {
    return forward(cuMemRangeGetAttributes, data, dataSizes, attributes, numAttributes, devPtr, count);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* devPtr, size_t length, unsigned int flags) {
  return entry([&] { return forward(cuStreamAttachMemAsync, stream, devPtr, length, flags); });
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t stream) {
  return watchedEntry([&] { allocate(cudaMemoryTypeDevice, cuMemAllocAsync, devPtr, size, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** devPtr, size_t size, cudaMemPool_t memPool, cudaStream_t stream) {
  return watchedEntry(
      [&] { allocate(cudaMemoryTypeDevice, cuMemAllocFromPoolAsync, devPtr, size, memPool, stream); });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t stream) {
  return entry([&] { return devPtr ? forward(cuMemFreeAsync, devPtr, stream) : CUDA_SUCCESS; });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
  return entry([&] { return forward(cuDeviceGetDefaultMemPool, memPool, device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
  return entry([&] { return forward(cuDeviceGetMemPool, memPool, device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
  return entry([&] { return forward(cuDeviceSetMemPool, device, memPool); });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* memPool, cudaMemLocation* location,
                                     cudaMemAllocationType type) {
  return entry([&] {
    return isDevicePool(location, type) ? cuDeviceGetDefaultMemPool(memPool, location->id)
                                        : forward(cuMemGetDefaultMemPool, memPool, location, type);
  });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* memPool, cudaMemLocation* location, cudaMemAllocationType type) {
  return entry([&] {
    return isDevicePool(location, type) ? cuDeviceGetMemPool(memPool, location->id)
                                        : forward(cuMemGetDefaultMemPool, memPool, location, type);
  });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type, cudaMemPool_t memPool) {
  return entry([&] {
    if (isDevicePool(location, type)) return check(cuDeviceSetMemPool(location->id, memPool));
    cudaMemPool_t current = nullptr;
    check(forward(cuMemGetDefaultMemPool, &current, location, type));
    if (memPool != current)
      throw Failure(cudaErrorNotSupported, "only the pool for a device's pinned memory can be changed");
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* memPool, const cudaMemPoolProps* poolProps) {
  return entry([&] { return forward(cuMemPoolCreate, memPool, poolProps); });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
  return entry([&] { return forward(cuMemPoolDestroy, memPool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep) {
  return entry([&] { return forward(cuMemPoolTrimTo, memPool, minBytesToKeep); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return entry([&] { return forward(cuMemPoolSetAttribute, memPool, attr, value); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return entry([&] { return forward(cuMemPoolGetAttribute, memPool, attr, value); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const cudaMemAccessDesc* descList, size_t count) {
  return entry([&] { return forward(cuMemPoolSetAccess, memPool, descList, count); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t memPool,
                                 cudaMemLocation* location) {
  return entry([&] { return forward(cuMemPoolGetAccess, flags, memPool, location); });
}

cudaError_t cudaMemPoolExportToShareableHandle(void* shareableHandle, cudaMemPool_t memPool,
                                               cudaMemAllocationHandleType handleType, unsigned int flags) {
  return entry(
      [&] { return forward(cuMemPoolExportToShareableHandle, shareableHandle, memPool, handleType, flags); });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* memPool, void* shareableHandle,
                                                 cudaMemAllocationHandleType handleType, unsigned int flags) {
  return entry([&] {
    return forward(cuMemPoolImportFromShareableHandle, memPool, shareableHandle, handleType, flags);
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* exportData, void* ptr) {
  return entry([&] { return forward(cuMemPoolExportPointer, exportData, ptr); });
}

cudaError_t cudaMemPoolImportPointer(void** ptr, cudaMemPool_t memPool,
                                     cudaMemPoolPtrExportData* exportData) {
  return entry([&] { return forward(cuMemPoolImportPointer, ptr, memPool, exportData); });
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* devPtr) {
  return entry([&] { return forward(cuIpcGetMemHandle, handle, devPtr); });
}

cudaError_t cudaIpcOpenMemHandle(void** devPtr, cudaIpcMemHandle_t handle, unsigned int flags) {
  return watchedEntry([&] { return forward(cuIpcOpenMemHandle_v2, devPtr, handle, flags); });
}

cudaError_t cudaIpcCloseMemHandle(void* devPtr) {
  return entry([&] { return forward(cuIpcCloseMemHandle, devPtr); });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return entry([&] { return forward(cuIpcGetEventHandle, handle, event); });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return entry([&] { return forward(cuIpcOpenEventHandle, event, handle); });
}

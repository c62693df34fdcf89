// Versions, the choice of device, and its limits and peers.
#include <cuda_profiler_api.h>

#include "runtime/context.h"
#include "support/settings.h"

using namespace heddle::runtime;

// Both versions can be asked without a device.
cudaError_t cudaDriverGetVersion(int* version) {
  CUresult result = cuDriverGetVersion(version);
  if (!version) return refuse(driverFailure(result));
  if (result != CUDA_SUCCESS) *version = 0;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  try {
    required(version, "version") = heddle::cudaVersionSetting().value_or(CUDART_VERSION);
    return cudaSuccess;
  } catch (const heddle::Error& error) {
    return refuse(Failure(cudaErrorInvalidValue, "{}", error.what()));
  }
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  int version = 0;
  if (cudaError_t failed = cudaRuntimeGetVersion(&version)) return failed;
  return cudaGetDriverEntryPointByVersion(symbol, function, version, flags, status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned int version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return contextFreeEntry([&] {
    if (flags == cudaEnableDefault && thisThread.ownDefaultStream) flags = cudaEnablePerThreadDefaultStream;
    return forward(cuGetProcAddress_v2, symbol, function, version, flags, status);
  });
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (count) *count = 0;
  return contextFreeEntry([&] { required(count, "count") = deviceCount(); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return contextFreeEntry([&] { return forward(cuDeviceGetAttribute, value, attr, device); });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* pciBusId) {
  return contextFreeEntry([&] { return forward(cuDeviceGetByPCIBusId, device, pciBusId); });
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
  return contextFreeEntry([&] { return forward(cuDeviceGetPCIBusId, pciBusId, len, device); });
}

cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags) {
  return contextFreeEntry([&] {
    checkDevice(device);
    if (flags & cudaInitDeviceFlagsAreValid)
      check(cuDevicePrimaryCtxSetFlags_v2(device, deviceFlags & ~cudaDeviceMapHost));
    primaryContext(device);
  });
}

cudaError_t cudaSetDevice(int device) {
  return contextFreeEntry([&] { selectDevice(device); });
}

cudaError_t cudaGetDevice(int* device) {
  return contextFreeEntry([&] { required(device, "device") = currentDevice(); });
}

cudaError_t cudaSetValidDevices(int* devices, int len) {
  return contextFreeEntry([&] {
    if (len < 0 || len > deviceCount()) throw Failure(cudaErrorInvalidValue, "the list has {} devices", len);
    if (len && !devices) refuseNull("devices");
    for (int i = 0; i < len; i++) checkDevice(devices[i]);
    if (!currentContext()) thisThread.device = len ? devices[0] : 0;
  });
}

// Host memory can always be mapped, so that flag is not the driver's business and always reads as set.
cudaError_t cudaSetDeviceFlags(unsigned int flags) {
  return contextFreeEntry(
      [&] { return cuDevicePrimaryCtxSetFlags_v2(currentDevice(), flags & ~cudaDeviceMapHost); });
}

cudaError_t cudaGetDeviceFlags(unsigned int* flags) {
  return contextFreeEntry([&] {
    int active = 0;
    check(cuDevicePrimaryCtxGetState(currentDevice(), &required(flags, "flags"), &active));
    *flags |= cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return entry([&] { return cuCtxSynchronize(); });
}

cudaError_t cudaDeviceReset() {
  return contextFreeEntry([&] { resetDevice(); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return entry([&] { return forward(cuCtxSetLimit, limit, value); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return entry([&] { return forward(cuCtxGetLimit, value, limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return entry([&] { return forward(cuCtxSetCacheConfig, config); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return entry([&] { return forward(cuCtxGetCacheConfig, config); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return entry([&] { return forward(cuCtxSetSharedMemConfig, config); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return entry([&] { return forward(cuCtxGetSharedMemConfig, config); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
  return entry([&] { return forward(cuCtxGetStreamPriorityRange, leastPriority, greatestPriority); });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return entry([&] { return cuCtxResetPersistingL2Cache(); });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  return contextFreeEntry([&] { return forward(cuDeviceCanAccessPeer, canAccessPeer, device, peerDevice); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned int flags) {
  return entry([&] {
    if (peerDevice == currentDevice())
      throw Failure(cudaErrorPeerAccessUnsupported, "a device is not its own peer");
    return cuCtxEnablePeerAccess(primaryContext(peerDevice), flags);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return entry([&] { return cuCtxDisablePeerAccess(primaryContext(peerDevice)); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attr, int srcDevice, int dstDevice) {
  return contextFreeEntry(
      [&] { return forward(cuDeviceGetP2PAttribute, value, attr, srcDevice, dstDevice); });
}

cudaError_t cudaProfilerStart() {
  return entry([&] { return cuProfilerStart(); });
}

cudaError_t cudaProfilerStop() {
  return entry([&] { return cuProfilerStop(); });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }

cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) { return cudaDeviceSetCacheConfig(config); }

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config) { return cudaDeviceGetCacheConfig(config); }

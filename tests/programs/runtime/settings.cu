// Settings of devices, streams, threads and managed memory: each is read back, and a bad value is refused.
#include "expect.h"

void devices() {
  int list[] = {0}, missing[] = {99}, value;
  OK(cudaSetValidDevices(list, 1));
  OK(cudaSetValidDevices(nullptr, 0));
  FAILS(cudaSetValidDevices(missing, 1), cudaErrorInvalidDevice);
  FAILS(cudaSetValidDevices(list, -1), cudaErrorInvalidValue);
  FAILS(cudaSetValidDevices(nullptr, 1), cudaErrorInvalidValue);
  unsigned flags = 0;
  OK(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
  OK(cudaInitDevice(0, cudaDeviceScheduleSpin, 8));
  OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags & cudaDeviceScheduleMask, cudaDeviceScheduleYield);
  FAILS(cudaInitDevice(99, 0, 0), cudaErrorInvalidDevice);
  FAILS(cudaInitDevice(0, 3, cudaInitDeviceFlagsAreValid), cudaErrorInvalidValue);
  FAILS(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0), cudaErrorInvalidDevice);
  FAILS(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 99), cudaErrorInvalidDevice);
}

void caches() {
  OK(cudaCtxResetPersistingL2Cache());
  cudaSharedMemConfig banks;
  OK(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  OK(cudaDeviceGetSharedMemConfig(&banks));
  EXPECT_EQ(banks, cudaSharedMemBankSizeFourByte);
  FAILS(cudaDeviceSetSharedMemConfig(cudaSharedMemConfig(3)), cudaErrorInvalidValue);
#ifdef __HEDDLE__  // CUDA 13 removed these
  cudaFuncCache cache;
  OK(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
  OK(cudaThreadGetCacheConfig(&cache));
  EXPECT_EQ(cache, cudaFuncCachePreferL1);
#endif
}

void streams() {
  cudaStream_t source, copy;
  OK(cudaStreamCreateWithPriority(&source, 0, -1));
  OK(cudaStreamCreate(&copy));
  unsigned long long ids[5];
  cudaStream_t named[] = {source, copy, cudaStreamPerThread, cudaStreamLegacy, nullptr};
  for (int i = 0; i < 5; i++) OK(cudaStreamGetId(named[i], ids + i));
  EXPECT(ids[0] != ids[1] && ids[1] != ids[2] && ids[2] != ids[3] && ids[3] == ids[4]);
  FAILS(cudaStreamGetId(source, nullptr), cudaErrorInvalidValue);

  cudaStreamAttrValue window = {}, policy = {}, seen = {};
  window.accessPolicyWindow = {deviceArray<char>(4096), 4096, 0.5f, cudaAccessPropertyPersisting,
                               cudaAccessPropertyStreaming};
  policy.syncPolicy = cudaSyncPolicyYield;
  OK(cudaStreamSetAttribute(source, cudaStreamAttributeAccessPolicyWindow, &window));
  OK(cudaStreamSetAttribute(source, cudaStreamAttributeSynchronizationPolicy, &policy));
  OK(cudaStreamGetAttribute(source, cudaStreamAttributePriority, &seen));
  EXPECT_EQ(seen.priority, -1);
  OK(cudaStreamCopyAttributes(copy, source));
  OK(cudaStreamGetAttribute(copy, cudaStreamAttributeAccessPolicyWindow, &seen));
  EXPECT(seen.accessPolicyWindow.num_bytes == 4096 && seen.accessPolicyWindow.hitRatio == 0.5f);
  OK(cudaStreamGetAttribute(copy, cudaStreamAttributeSynchronizationPolicy, &seen));
  EXPECT_EQ(seen.syncPolicy, cudaSyncPolicyYield);
  int priority;
  seen.priority = -2;
  OK(cudaStreamSetAttribute(copy, cudaStreamAttributePriority, &seen));
  OK(cudaStreamGetPriority(copy, &priority));
  EXPECT_EQ(priority, -2);
}

void captureModes() {
  cudaStream_t stream;
  cudaGraph_t graph;
  void* block;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  EXPECT_EQ(mode, cudaStreamCaptureModeGlobal);
  OK(cudaMalloc(&block, 4));
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  FAILS(cudaMalloc(&block, 4), cudaErrorStreamCaptureUnsupported);
  FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
}

void managedRanges() {
  char* block;
  OK(cudaMallocManaged(&block, 4096));
  OK(cudaMemAdvise(block, 4096, cudaMemAdviseSetReadMostly, cudaMemLocation{cudaMemLocationTypeHost}));
  OK(cudaMemAdvise(block, 4096, cudaMemAdviseSetAccessedBy, cudaMemLocation{cudaMemLocationTypeDevice, 0}));
  int readMostly, preferred, accessors[2];
  void* values[] = {&readMostly, &preferred, accessors};
  size_t sizes[] = {4, 4, 8};
  cudaMemRangeAttribute asked[] = {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation,
                                   cudaMemRangeAttributeAccessedBy};
  OK(cudaMemRangeGetAttributes(values, sizes, asked, 3, block, 4096));
  EXPECT(readMostly == 1 && preferred == cudaInvalidDeviceId && accessors[0] == 0 &&
         accessors[1] == cudaInvalidDeviceId);
  FAILS(cudaMemRangeGetAttributes(values, sizes, asked, 3, deviceArray<int>(1), 4), cudaErrorInvalidValue);
  sizes[0] = 8;
  FAILS(cudaMemRangeGetAttributes(values, sizes, asked, 3, block, 4096), cudaErrorInvalidValue);
}

int main() {
  RUN(devices);
  RUN(caches);
  RUN(streams);
  RUN(captureModes);
  RUN(managedRanges);
}

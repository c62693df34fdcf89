// flags: -lcuda
// Devices, resets, threads, the Driver API's contexts, and calls before and after main.
#include <cuda.h>
#include <cuda_profiler_api.h>

#include <cstring>
#include <thread>

#include "expect.h"

__device__ int counter = 5;
__global__ void count() { atomicAdd(&counter, 1); }

int counted() {
  int value = 0;
  count<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&value, counter, 4));
  return value;
}

void described() {
  int devices = 0, value = 0, device = -1;
  cudaDeviceProp properties;
  OK(cudaGetDeviceCount(&devices));
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(devices > 0 && value > 0 && value == properties.multiProcessorCount && *properties.name);
  EXPECT(properties.maxTexture3D[2] >= 2048 && properties.unifiedAddressing);
  FAILS(cudaGetDeviceProperties(&properties, devices), cudaErrorInvalidDevice);
  FAILS(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, -1), cudaErrorInvalidDevice);
  FAILS(cudaGetDeviceCount(nullptr), cudaErrorInvalidValue);

  cudaDeviceProp wanted = {};
  wanted.major = 1;
  OK(cudaChooseDevice(&device, &wanted));
  EXPECT_EQ(device, 0);
  char bus[32];
  device = -1;
  OK(cudaDeviceGetPCIBusId(bus, sizeof bus, devices - 1));
  OK(cudaDeviceGetByPCIBusId(&device, bus));
  EXPECT_EQ(device, devices - 1);
  OK(cudaRuntimeGetVersion(&value));
  EXPECT_EQ(value, CUDART_VERSION);
  value = 0;
  OK(cudaDriverGetVersion(&value));
  EXPECT(value >= 12000);

  OK(cudaDeviceCanAccessPeer(&value, 0, 0));
  EXPECT_EQ(value, 0);
  FAILS(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
  OK(cudaProfilerStart());
  OK(cudaProfilerStop());
}

void configured() {
  unsigned flags = 0;
  size_t limit = 0;
  cudaFuncCache cache;
  OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags, cudaDeviceScheduleBlockingSync | cudaDeviceMapHost);
  FAILS(cudaSetDeviceFlags(0x1000), cudaErrorInvalidValue);
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  OK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  EXPECT_EQ(limit, 4096);
  OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  OK(cudaDeviceGetCacheConfig(&cache));
  EXPECT_EQ(cache, cudaFuncCachePreferL1);
}

void reset() {
  EXPECT_EQ(counted(), 6);
  int* stale = deviceArray<int>(1);
  OK(cudaDeviceReset());
  FAILS(cudaMemset(stale, 0, 4), cudaErrorInvalidValue);
  EXPECT_EQ(counted(), 6);
  // A thread that has no current context resets nothing.
  std::thread([] { OK(cudaDeviceReset()); }).join();
  EXPECT_EQ(counted(), 7);
  std::thread([] { OK(cudaSetDevice(0)), OK(cudaDeviceReset()); }).join();
  EXPECT_EQ(counted(), 6);
}

void threads() {
  int before = counted();
  std::vector<std::thread> workers;
  for (int i = 0; i < 4; i++)
    workers.emplace_back([] {
      for (int j = 0; j < 50; j++) counted();
      EXPECT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);  // stays in this thread
    });
  for (std::thread& worker : workers) worker.join();
  OK(cudaPeekAtLastError());
  EXPECT_EQ(counted(), before + 201);
}

void contexts() {
  int before = counted(), device = -1;
  CUcontext own;
  EXPECT_EQ(cuCtxCreate(&own, nullptr, 0, 0), CUDA_SUCCESS);
  EXPECT_EQ(counted(), 6);
  OK(cudaGetDevice(&device));
  EXPECT_EQ(device, 0);
  EXPECT_EQ(cuCtxDestroy(own), CUDA_SUCCESS);
  EXPECT_EQ(counted(), before + 1);

  cudaFunction_t function;
  OK(cudaGetFuncBySymbol(&function, (const void*)count));
  EXPECT_EQ(cuLaunchKernel(function, 1, 1, 1, 10, 1, 1, 0, nullptr, nullptr, nullptr), CUDA_SUCCESS);
  EXPECT_EQ(counted(), before + 12);

  CUresult (*getCount)(int*) = nullptr;
  OK(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", (void**)&getCount, 12000, cudaEnableDefault));
  EXPECT(getCount(&device) == CUDA_SUCCESS && device > 0);

  EXPECT_EQ(cuDevicePrimaryCtxReset(0), CUDA_SUCCESS);
  OK(cudaSetDevice(0));
  EXPECT_EQ(counted(), 6);
}

struct Outside {
  Outside() { printf("before main %d\n", counted()), OK(cudaDeviceReset()); }
  ~Outside() { printf("after main %d\n", counted()); }
} outside;

int main() {
  RUN(described);
  RUN(configured);
  RUN(reset);
  RUN(threads);
  RUN(contexts);
}

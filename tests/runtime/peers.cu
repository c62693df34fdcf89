// Two devices, and a second process that opens the first one's memory.
#include <sys/wait.h>
#include <unistd.h>

#include "../programs/runtime/expect.h"

__device__ int own = 1;
__global__ void addOwn(int* to) { *to += own; }

void twoDevices() {
  int can = 0, device = 0, ten = 10;
  int* first = deviceArray<int>(1);
  OK(cudaSetDevice(1));
  OK(cudaGetDevice(&device));
  OK(cudaMemcpyToSymbol(own, &ten, 4));
  OK(cudaDeviceCanAccessPeer(&can, 1, 0));
  EXPECT(device == 1 && can);
  OK(cudaDeviceEnablePeerAccess(0, 0));
  FAILS(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
  addOwn<<<1, 1>>>(first);
  int* second = deviceArray<int>(1);
  OK(cudaMemcpyPeerAsync(second, 1, first, 0, 4));
  EXPECT_EQ(fetch(second), 10);
  OK(cudaDeviceDisablePeerAccess(0));
  FAILS(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);

  OK(cudaSetDevice(0));
  addOwn<<<1, 1>>>(first);
  EXPECT_EQ(fetch(first), 11);
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, second));
  EXPECT_EQ(attributes.device, 1);

  cudaKernel_t kernel;
  cudaFuncAttributes here, there;
  OK(cudaGetKernel(&kernel, addOwn));
  OK(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000, 1));
  OK(cudaFuncGetAttributes(&here, addOwn));
  OK(cudaSetDevice(1));
  OK(cudaFuncGetAttributes(&there, addOwn));
  EXPECT(here.maxDynamicSharedSizeBytes == 49152 && there.maxDynamicSharedSizeBytes == 60000);
  OK(cudaDeviceGetP2PAttribute(&can, cudaDevP2PAttrAccessSupported, 0, 1));
  EXPECT_EQ(can, 1);
}

void twoProcesses() {
  int channel[2];
  cudaIpcMemHandle_t handle;
  EXPECT_EQ(pipe(channel), 0);
  if (fork() == 0) {
    void* opened = nullptr;
    close(channel[1]);
    EXPECT_EQ(read(channel[0], &handle, sizeof handle), sizeof handle);
    OK(cudaIpcOpenMemHandle(&opened, handle, cudaIpcMemLazyEnablePeerAccess));
    addOwn<<<1, 1>>>((int*)opened);
    OK(cudaDeviceSynchronize());
    OK(cudaIpcCloseMemHandle(opened));
    exit(0);
  }
  int* shared = deviceArray<int>(1);
  OK(cudaDeviceSynchronize());
  OK(cudaIpcGetMemHandle(&handle, shared));
  EXPECT_EQ(write(channel[1], &handle, sizeof handle), sizeof handle);
  wait(nullptr);
  EXPECT_EQ(fetch(shared), 1);
}

int main() {
  RUN(twoProcesses);  // forks, so it comes before any other call
  int devices = 0;
  OK(cudaGetDeviceCount(&devices));
  if (devices > 1) RUN(twoDevices);
}

// Kernels by handle: from a library that the program loads, from the driver, and what can be asked of them.
#include <cuda.h>

#include <fstream>

#include "expect.h"

constexpr char kPtx[] = R"(
.version 8.0
.target sm_90
.address_size 64
.visible .global .u32 plain[2] = {3, 4};
.visible .global .attribute(.managed) .u32 managed = 5;
.visible .entry add(.param .u32 amount) {
  .reg .u32 a, b;
  ld.param.u32 a, [amount];
  ld.global.u32 b, [plain];
  add.u32 a, a, b;
  st.global.u32 [managed], a;
  ret;
})";

__global__ void nothing() {}

cudaError_t launchAdd(cudaKernel_t kernel, int amount, size_t sharedBytes = 0) {
  void* arguments[] = {&amount};
  cudaLaunchConfig_t config = {dim3(1), dim3(1), sharedBytes};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

cudaError_t load(cudaLibrary_t* library, const char* code) {
  return cudaLibraryLoadData(library, code, nullptr, nullptr, 0, nullptr, nullptr, 0);
}

cudaError_t loadFile(cudaLibrary_t* library, const char* path) {
  return cudaLibraryLoadFromFile(library, path, nullptr, nullptr, 0, nullptr, nullptr, 0);
}

void libraries() {
  cudaLibrary_t library, second;
  cudaKernel_t kernel, none;
  int *plain, *managed, *other;
  size_t bytes = 0;
  OK(load(&library, kPtx));
  OK(cudaLibraryGetKernel(&kernel, library, "add"));
  OK(cudaLibraryGetGlobal((void**)&plain, &bytes, library, "plain"));
  OK(cudaLibraryGetManaged((void**)&managed, nullptr, library, "managed"));
  EXPECT(bytes == 8 && fetch(plain + 1) == 4 && *managed == 5);
  OK(launchAdd(kernel, 10));
  EXPECT_EQ(fetch(managed), 13);
  FAILS(cudaLibraryGetKernel(&none, library, "plain"), cudaErrorSymbolNotFound);
  FAILS(cudaLibraryGetGlobal((void**)&other, &bytes, library, "missing"), cudaErrorSymbolNotFound);
  FAILS(cudaLibraryGetManaged((void**)&other, &bytes, library, "plain"), cudaErrorSymbolNotFound);

  std::ofstream("add.ptx") << kPtx;
  OK(loadFile(&second, "add.ptx"));
  OK(cudaLibraryGetManaged((void**)&other, &bytes, second, "managed"));
  EXPECT(bytes == 4 && *other == 5);
  OK(cudaLibraryUnload(second));
  std::remove("add.ptx");
  FAILS(loadFile(&second, "add.ptx"), cudaErrorFileNotFound);
  FAILS(load(&second, nullptr), cudaErrorInvalidValue);
  FAILS(cudaLibraryUnload(nullptr), cudaErrorInvalidResourceHandle);
}

void attributesForDevice() {
  constexpr auto kLimit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  cudaLibrary_t library;
  cudaKernel_t loaded, compiled;
  OK(load(&library, kPtx));
  OK(cudaLibraryGetKernel(&loaded, library, "add"));
  OK(cudaGetKernel(&compiled, nothing));
  for (cudaKernel_t kernel : {loaded, compiled}) {
    FAILS(launchAdd(kernel, 0, 60000), cudaErrorInvalidValue);
    OK(cudaKernelSetAttributeForDevice(kernel, kLimit, 60000, 0));
    OK(launchAdd(kernel, 0, 60000));
    FAILS(cudaKernelSetAttributeForDevice(kernel, kLimit, 1 << 20, 0), cudaErrorInvalidValue);
    FAILS(cudaKernelSetAttributeForDevice(kernel, kLimit, 0, 99), cudaErrorInvalidDevice);
  }
  nothing<<<1, 1, 60000>>>();
}

void occupancy() {
  int blocks = 0;
  size_t bytes = 0;
  OK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 48 << 10));
  for (int wanted : {1, 8, 16}) {
    OK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, nothing, wanted, 64));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 64, bytes,
                                                              cudaOccupancyDisableCachingOverride));
    printf("room for %d blocks: %zu bytes each, with which %d fit\n", wanted, bytes, blocks);
  }
  FAILS(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, nothing, 0, 64), cudaErrorInvalidValue);
  FAILS(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, nothing, 3, 1024), cudaErrorInvalidValue);
  FAILS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 64, 0, 8),
        cudaErrorInvalidValue);
  FAILS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 0, 0, 0),
        cudaErrorInvalidValue);
  OK(cudaFuncSetSharedMemConfig((void*)nothing, cudaSharedMemBankSizeEightByte));
  FAILS(cudaFuncSetSharedMemConfig((void*)nothing, cudaSharedMemConfig(3)), cudaErrorInvalidValue);
}

// CUDA 13 has only the form that takes a version.
void entryPoints() {
#ifdef __HEDDLE__
  CUresult (*getCount)(int*) = nullptr;
  cudaDriverEntryPointQueryResult status;
  int count = 0;
  OK(cudaGetDriverEntryPoint("cuDeviceGetCount", (void**)&getCount, cudaEnableDefault, &status));
  EXPECT(status == cudaDriverEntryPointSuccess && getCount(&count) == CUDA_SUCCESS && count > 0);
  OK(cudaGetDriverEntryPoint("cuNothing", (void**)&getCount, cudaEnableDefault, &status));
  EXPECT(status == cudaDriverEntryPointSymbolNotFound && !getCount);
#endif
}

int main() {
  RUN(libraries);
  RUN(attributesForDevice);
  RUN(occupancy);
  RUN(entryPoints);
}

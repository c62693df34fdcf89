// flags: -lcuda
// Sizes that no memory holds, or whose products wrap around, are refused and leave the context working.
// NVIDIA's runtime lets a few of them wrap, and then faults or does something else.
#include <cuda.h>

#include <climits>
#include <cstdint>

#include "../runtime/expect.h"

constexpr size_t kHuge = size_t{1} << 50, kBeyond32Bits = size_t{1} << 32;
constexpr size_t kAbsurd[] = {kHuge, SIZE_MAX / 2 + 1, SIZE_MAX - 511, SIZE_MAX};

__device__ int table[4];
__global__ void touch(char* bytes) { *bytes = 1; }

char host[4096], *device;

#define REFUSED(call) (EXPECT((int)(call) != 0), cudaGetLastError())

void allocations() {
  void* pointer = nullptr;
  size_t pitch = 0;
  cudaPitchedPtr pitched;
  for (size_t bytes : kAbsurd) {
    FAILS(cudaMalloc(&pointer, bytes), cudaErrorMemoryAllocation);
    FAILS(cudaMallocHost(&pointer, bytes), cudaErrorMemoryAllocation);
    FAILS(cudaMallocAsync(&pointer, bytes, nullptr), cudaErrorMemoryAllocation);
    REFUSED(cudaMallocPitch(&pointer, &pitch, bytes, 3));
    REFUSED(cudaMallocPitch(&pointer, &pitch, 512, bytes));
    REFUSED(cudaHostRegister(host, bytes, 0));
  }
  REFUSED(cudaMallocPitch(&pointer, &pitch, kBeyond32Bits, kBeyond32Bits));
  FAILS(cudaMalloc3D(&pitched, {512, kBeyond32Bits, kBeyond32Bits}), cudaErrorMemoryAllocation);
}

void arrays() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaArray_t array;
  cudaMipmappedArray_t pyramid;
  for (size_t extent : {kBeyond32Bits + 4, SIZE_MAX}) {
    FAILS(cudaMallocArray(&array, &format, extent), cudaErrorInvalidValue);
    FAILS(cudaMalloc3DArray(&array, &format, {4, 4, extent}), cudaErrorInvalidValue);
    FAILS(cudaMallocMipmappedArray(&pyramid, &format, {4, extent, 0}, 2), cudaErrorInvalidValue);
  }
  FAILS(cudaMalloc3DArray(&array, &format, {16384, 16384, 16384}), cudaErrorMemoryAllocation);

  // In bytes, these many texels wrap around to one.
  constexpr size_t kWrapping = (size_t{1} << 60) + 1;
  OK(cudaMalloc3DArray(&array, &format, {4, 4, 4}));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {host, 64, 4, 4};
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  copy.extent = {kWrapping, 1, 1};
  REFUSED(cudaMemcpy3D(&copy));
  copy.extent.width = 1;
  copy.dstPos.x = kWrapping;
  REFUSED(cudaMemcpy3D(&copy));
  REFUSED(cudaMemcpy2DToArray(array, SIZE_MAX - 15, 0, host, 64, 32, 1, cudaMemcpyHostToDevice));

  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {device, format, 4, 4, size_t{1} << 62};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaErrorInvalidValue);
}

void copiesAndFills() {
  for (size_t bytes : kAbsurd) {
    FAILS(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDefault), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(host, host + 8, bytes, cudaMemcpyHostToHost), cudaErrorInvalidValue);
    FAILS(cudaMemset(device, 0, bytes), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol(table, host, bytes), cudaErrorInvalidValue);
    FAILS(cudaMemcpyFromSymbol(host, table, 4, bytes), cudaErrorInvalidValue);
    REFUSED(cudaMemcpy2D(device, bytes, host, 4, 4, 3, cudaMemcpyHostToDevice));
    REFUSED(cudaMemcpy2D(device, 4, host, 4, 4, bytes, cudaMemcpyHostToDevice));
    REFUSED(cudaMemset2D(device, bytes, 0, 4, 3));
    REFUSED(cudaMemset3D({device, 64, 64, 4}, 0, {64, 2, bytes}));
    REFUSED(cudaMemset3D({device, 64, 64, 4}, 0, {64, 4, bytes}));
    REFUSED(cudaMemset3D({device, 0, 64, 4}, 0, {64, 1, bytes}));
  }
}

void launches() {
  auto launch = [](dim3 grid, dim3 block, size_t sharedBytes = 0) {
    touch<<<grid, block, sharedBytes>>>(device);
    return cudaPeekAtLastError();
  };
  FAILS(launch(UINT_MAX, 1), cudaErrorInvalidValue);
  FAILS(launch(dim3(1, 1 << 16, 1 << 16), 1), cudaErrorInvalidValue);
  FAILS(launch(1, dim3(1u << 31, 1u << 31, 4)), cudaErrorInvalidValue);
  FAILS(launch(1, 1, SIZE_MAX), cudaErrorInvalidValue);
  FAILS(launch(1, 1, kBeyond32Bits), cudaErrorInvalidValue);
  FAILS(cudaFuncSetAttribute(touch, cudaFuncAttributeMaxDynamicSharedMemorySize, INT_MAX),
        cudaErrorInvalidValue);

  int blocks = -1;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, touch, INT_MAX, 0));
  EXPECT_EQ(blocks, 0);
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {2, 0, 0, nullptr, &cluster, 1};
  REFUSED(cudaOccupancyMaxActiveClusters(&blocks, touch, &config));
  config.blockDim = 1;
  cluster.val.clusterDim = {1u << 31, 1u << 31, 4};
  REFUSED(cudaLaunchKernelEx(&config, touch, device));
}

void limits() {
  for (size_t bytes : kAbsurd) {
    FAILS(cudaDeviceSetLimit(cudaLimitStackSize, bytes), cudaErrorInvalidValue);
    for (cudaLimit clamped : {cudaLimitMallocHeapSize, cudaLimitPrintfFifoSize}) {
      size_t granted = 0;
      OK(cudaDeviceSetLimit(clamped, bytes));
      OK(cudaDeviceGetLimit(&granted, clamped));
      EXPECT(granted > 0 && granted < kHuge);
    }
  }
}

void poolsAndRanges() {
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
  properties.location.type = cudaMemLocationTypeDevice;
  properties.maxSize = SIZE_MAX;
  cudaMemPool_t pool;
  void* pointer = nullptr;
  // Such a pool may be refused, but one that is made must work.
  if (cudaMemPoolCreate(&pool, &properties) == cudaSuccess) OK(cudaMallocAsync(&pointer, 4, pool, nullptr));
  cudaGetLastError();

  CUmemAllocationProp physical = {CU_MEM_ALLOCATION_TYPE_PINNED};
  physical.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemGenericAllocationHandle handle;
  CUdeviceptr range;
  for (size_t bytes : {size_t{1} << 60, SIZE_MAX << 21}) {
    REFUSED(cuMemAddressReserve(&range, bytes, 0, 0, 0));
    REFUSED(cuMemCreate(&handle, bytes, &physical, 0));
  }
  OK(cudaMallocManaged(&pointer, 4096));
  FAILS(cudaMemPrefetchAsync(pointer, SIZE_MAX, {cudaMemLocationTypeDevice, 0}, 0), cudaErrorInvalidValue);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  device = deviceArray<char>(4096);
  RUN(allocations);
  RUN(arrays);
  RUN(launches);
  RUN(limits);
  RUN(poolsAndRanges);
  RUN(copiesAndFills);
  touch<<<1, 1>>>(device);
  EXPECT_EQ(fetch(device), 1);
}

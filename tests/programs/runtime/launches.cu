// flags: --default-stream per-thread
// The ways to launch, occupancy, callbacks, and a default stream for each thread.
#include <atomic>
#include <cstring>
#include <thread>

#include "expect.h"

__global__ void scale(double* out, char offset, double factor) {
  out[threadIdx.x] = offset + factor * threadIdx.x;
}
extern "C" __global__ void __launch_bounds__(96) narrow() {}
double* out;

void byAddress() {
  char offset = 1;
  double factor = 2;
  void* arguments[] = {&out, &offset, &factor};
  OK(cudaLaunchKernel(scale, 1, 4, arguments));
  EXPECT_EQ(fetch(out + 3), 7);
  factor = 3;
  OK(cudaLaunchCooperativeKernel((void*)scale, 1, 4, arguments, 0, 0));
  EXPECT_EQ(fetch(out + 3), 10);
  FAILS(cudaLaunchCooperativeKernel(scale, 1 << 20, 4, arguments), cudaErrorCooperativeLaunchTooLarge);

  FAILS(cudaLaunchKernel(nullptr, 1, 4, arguments, 0, 0), cudaErrorInvalidDeviceFunction);

  cudaLaunchAttribute priority = {cudaLaunchAttributePriority};
  cudaLaunchConfig_t config = {1, 4, 0, nullptr, &priority, 1};
  OK(cudaLaunchKernelEx(&config, scale, out, 2, 4));  // the ints become a char and a double
  EXPECT_EQ(fetch(out + 3), 14);
  cudaKernel_t kernel;
  OK(cudaGetKernel(&kernel, scale));
  OK(cudaLaunchKernel((const void*)kernel, 1, 4, arguments, 0, 0));
  EXPECT_EQ(fetch(out + 3), 10);

  // A launch among another's arguments leaves that one its own configuration.
  auto inner = [] { return scale<<<1, 8>>>(out, 0, 1), 5.0; };
  scale<<<1, 2>>>(out, 0, inner());
  EXPECT(fetch(out + 1) == 5 && fetch(out + 7) == 7);
}

void queried() {
  int blocks = 0, grid = 0, block = 0, multiprocessors = 0;
  const char* name = nullptr;
  size_t offset = 0, size = 0;
  OK(cudaFuncGetName(&name, narrow));
  EXPECT(strcmp(name, "narrow") == 0);
  OK(cudaFuncGetParamInfo((const void*)scale, 2, &offset, &size));
  EXPECT(offset == 16 && size == 8);
  OK(cudaFuncSetCacheConfig(scale, cudaFuncCachePreferShared));
  FAILS(cudaFuncSetCacheConfig(scale, cudaFuncCache(9)), cudaErrorInvalidValue);

  OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, narrow));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, narrow, block, 0));
  EXPECT(block % 32 == 0 && block <= 96 && blocks > 0 && grid == blocks * multiprocessors);
  block = 0;
  OK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, scale,
                                                    [](int threads) { return threads * 256; }));
  EXPECT(block > 0 && block <= 192);
}

void callbacks() {
  int least = 1, greatest = 1, priority = 1, device = -1;
  unsigned flags = 0;
  static cudaStream_t stream;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest - 10));
  OK(cudaStreamGetPriority(stream, &priority));
  OK(cudaStreamGetFlags(stream, &flags));
  OK(cudaStreamGetDevice(stream, &device));
  EXPECT(greatest < least && priority == greatest && flags == cudaStreamNonBlocking && device == 0);

  double* seen = nullptr;
  OK(cudaMallocHost(&seen, 8));
  scale<<<1, 1, 0, stream>>>(seen, 6, 0);
  auto callback = [](cudaStream_t given, cudaError_t status, void* data) {
    EXPECT(given == stream && status == cudaSuccess);
    *(double*)data *= 7;
  };
  OK(cudaStreamAddCallback(stream, callback, seen, 0));
  OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(*seen, 42);
  // An event may be destroyed while a stream waits for it.
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  scale<<<1, 1, 0, stream>>>(out, 8, 0);
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(0, event));
  OK(cudaEventDestroy(event));
  EXPECT_EQ(fetch(out), 8);
  OK(cudaStreamDestroy(stream));
  FAILS(cudaEventRecord(nullptr), cudaErrorInvalidResourceHandle);
  FAILS(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
}

// While this thread's default stream is held up, another thread's works.
void perThread() {
  static std::atomic<bool> released;
  OK(cudaLaunchHostFunc(
      0,
      [](void*) {
        while (!released) std::this_thread::yield();
      },
      nullptr));
  scale<<<1, 1>>>(out, 1, 0);
  std::thread([] {
    double value = 9;
    OK(cudaMemset(out, 0, 16));
    scale<<<1, 1>>>(out + 1, 2, 0);
    OK(cudaStreamSynchronize(0));
    OK(cudaMemcpy(&value, out + 1, 8, cudaMemcpyDeviceToHost));
    EXPECT(value == 2 && fetch(out) == 0);
  }).join();
  EXPECT_EQ(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
  released = true;
  EXPECT_EQ(fetch(out), 1);
}

int main() {
  out = deviceArray<double>(8);
  RUN(byAddress);
  RUN(queried);
  RUN(callbacks);
  RUN(perThread);
}

// Waits that only end if other blocks, other streams or the host get to run.
#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void allBlocksMeet(volatile int* arrived, int* met) {
  if (threadIdx.x == 0) {
    atomicAdd(const_cast<int*>(arrived), 1);
    while (*arrived < gridDim.x) continue;
  }
  __syncthreads();
  atomicAdd(met, *arrived == gridDim.x);
}

// One thread polls and tells its block through shared memory, so the loop's own condition is a plain load.
__global__ void waitForFlag(volatile int* flag, int* out, volatile int* waiting) {
  __shared__ int seen;
  int copy;
  if (threadIdx.x == 0) *waiting = 1;
  do {
    if (threadIdx.x == 0) seen = *flag;
    __syncthreads();
    copy = seen;
    __syncthreads();
  } while (!copy);
  atomicAdd(out, copy);
}

__global__ void setFlag(volatile int* flag, int value) { *flag = value; }

int main() {
  int *cells, perMultiprocessor, multiprocessors;
  cudaHostAlloc(&cells, 64, cudaHostAllocMapped);
  auto clear = [&] { memset(cells, 0, 64); };
  // A flag that was raised before its kernel began would test nothing.
  auto startWaiting = [&](cudaStream_t stream) {
    volatile int* waiting = cells + 2;
    waitForFlag<<<4, 64, 0, stream>>>(cells, cells + 1, waiting);
    if (cudaGetLastError() != cudaSuccess) exit(1);
    while (!*waiting) continue;
  };

  clear();
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perMultiprocessor, allBlocksMeet, 256, 0);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  int blocks = perMultiprocessor * multiprocessors;
  allBlocksMeet<<<blocks, 256>>>(cells, cells + 1);
  cudaDeviceSynchronize();
  printf("resident blocks met: %d\n", cells[1] == blocks * 256);

  // Loaded first, since loading a kernel on a GPU waits for those that are running.
  setFlag<<<1, 1>>>(cells, 0);
  cudaDeviceSynchronize();
  clear();
  startWaiting(nullptr);
  *static_cast<volatile int*>(cells) = 2;
  cudaDeviceSynchronize();
  printf("raised by the host: %d\n", cells[1]);

  clear();
  cudaStream_t waiter, raiser;
  cudaStreamCreate(&waiter);
  cudaStreamCreate(&raiser);
  startWaiting(waiter);
  setFlag<<<1, 1, 0, raiser>>>(cells, 3);
  cudaDeviceSynchronize();
  printf("raised by another stream: %d\n", cells[1]);
}

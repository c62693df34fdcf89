// flags: -rdc=true
// Programs that use up memory, the heap, the printf buffer or the depth of launches.
#include <cstring>

#include "scenario.h"

// Holds some megabytes of its own, then allocates in pieces of some kilobytes until it is refused. Prints the
// device's size, what it got, and what the process holds once all that is in use.
void allocateAll() {
  size_t own = atol(arguments[1]) << 20, piece = atol(arguments[2]) << 10, freeBytes = 0, total = 0;
  static void* volatile held = memset(malloc(own + 1), 1, own);
  expectWorkingDevice();
  std::vector<void*> pieces;
  for (char kind : std::string(arguments[0])) {
    void* memory = nullptr;
    cudaError_t status;
    while (!(status = kind == 'd'   ? cudaMalloc(&memory, piece)
                      : kind == 'm' ? cudaMallocManaged(&memory, piece)
                                    : cudaMallocAsync(&memory, piece, nullptr))) {
      OK(cudaMemset(pieces.emplace_back(memory), 1, piece));
      OK(cudaDeviceSynchronize());
    }
    FAILS(status, cudaErrorMemoryAllocation);
  }
  OK(cudaMemGetInfo(&freeBytes, &total));
  printf("%zu %zu %.0f\n", total >> 20, pieces.size() * piece >> 20, residentMegabytes() / 1.048576);
  for (void* memory : pieces) OK(cudaFree(memory));
  OK(cudaMalloc(&pieces[0], piece));
  expectWorkingDevice();
}

__global__ void fillHeap(int* count) {
  for (size_t absurd : {SIZE_MAX, SIZE_MAX - 8})
    if (void* volatile memory = malloc(absurd); memory) return;
  void* last = nullptr;
  while (void** next = (void**)malloc(1024)) *next = last, last = next, ++*count;
  while (last) {
    void* earlier = *(void**)last;
    free(last);
    last = earlier;
  }
}

void exhaustHeap() {
  int* count = deviceArray<int>(1);
  for (int round = 1; round <= 2; round++) {
    fillHeap<<<1, 1>>>(count);
    EXPECT_EQ(fetch(count), round * 8192);
  }
}

__global__ void chatter() { printf("%999d\n", threadIdx.x); }

// Twenty times the buffer's size.
void overflowPrintfBuffer() {
  chatter<<<200, 100>>>();
  OK(cudaDeviceSynchronize());
}

__global__ void descend(int* refusal, bool waits) {
  descend<<<1, 1>>>(refusal, waits);
  cudaError_t status = cudaGetLastError();
  if (!status && waits && !*refusal) status = cudaDeviceSynchronize();
  if (status) atomicCAS(refusal, 0, status);
}

void launchWithoutEnd() {
  for (bool waits : {false, true}) {
    int* refusal = deviceArray<int>(1);
    descend<<<1, 1>>>(refusal, waits);
    EXPECT_EQ(fetch(refusal), waits ? cudaErrorSyncDepthExceeded : cudaErrorLaunchPendingCountExceeded);
  }
}

__device__ __noinline__ int forever(int n, int* p) { return *p ? 0 : forever(n + 1, p) * forever(n, p) + n; }
__global__ void recurse(int* p) { *p = forever(0, p); }

// The largest stack, in the largest block.
void recurseWithoutEnd() {
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 512 << 10));
  recurse<<<2, 1024>>>(deviceArray<int>(1));
  FAILS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  OK(cudaDeviceReset());
  expectWorkingDevice();
}

// The source of each copy may be reused at once, and the stream is held until the device stops taking them.
void queuePageableCopies() {
  std::vector<char> source(1 << 20);
  char* destination = deviceArray<char>(source.size());
  double before = residentMegabytes(), most = 0;
  OK(cudaLaunchHostFunc(nullptr, [](void*) { usleep(500'000); }, nullptr));
  for (int i = 0; i < 400; i++) {
    source[0] = i % 100;
    OK(cudaMemcpyAsync(destination, source.data(), source.size(), cudaMemcpyHostToDevice));
    most = std::max(most, residentMegabytes() - before);
  }
  EXPECT_EQ(fetch(destination), 99);
  printf("%.0f\n", most);
}

int main(int, char** words) {
  return play(words,
              {SCENARIO(allocateAll), SCENARIO(exhaustHeap), SCENARIO(overflowPrintfBuffer),
               SCENARIO(launchWithoutEnd), SCENARIO(recurseWithoutEnd), SCENARIO(queuePageableCopies)});
}

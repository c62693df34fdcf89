// Times on a GPU that hold nothing of the host's. It builds with either toolkit.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace bench {

#define CHECK(call) bench::check(static_cast<int>(call), #call)

inline void check(int status, const char* call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed with status %d\n", call, status);
  std::exit(1);
}

// Gives up after a while, in case the work behind it waits for the device.
static __global__ void holdStream(const volatile int* open) {
  for (long long start = clock64(); !*open && clock64() - start < 200'000'000;) {
  }
}

// The calls are queued while the stream is held, so they run back to back however slow the host is.
template <class Call>
double microsecondsEach(int calls, Call call) {
  static int* open = [] {
    int* flag = nullptr;
    CHECK(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
    return flag;
  }();
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  __atomic_store_n(open, 0, __ATOMIC_SEQ_CST);
  holdStream<<<1, 1>>>(open);
  CHECK(cudaEventRecord(start));
  for (int i = 0; i < calls; ++i) call();
  CHECK(cudaEventRecord(stop));
  __atomic_store_n(open, 1, __ATOMIC_SEQ_CST);
  CHECK(cudaEventSynchronize(stop));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return 1000.0 * milliseconds / calls;
}

// The fastest of five bursts of about two milliseconds, after a call that warms up. Sustained work lowers the
// clock for a while, so the card rests after each.
template <class Call>
double microseconds(Call call) {
  call();
  int calls = std::clamp(static_cast<int>(2000 / microsecondsEach(1, call)), 2, 40);
  double least = 1e30;
  for (int burst = 0; burst < 5; ++burst) {
    double time = microsecondsEach(calls, call);
    least = std::min(least, time);
    std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(2 * calls * time));
  }
  return least;
}

}  // namespace bench

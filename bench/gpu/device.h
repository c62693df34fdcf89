// Random data on the device, and times that hold nothing of the host's. It builds with either toolkit.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace bench {

#define CHECK(call) bench::check(static_cast<int>(call), #call)

inline void check(int status, const char* call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed with status %d\n", call, status);
  std::exit(1);
}

__host__ __device__ inline uint32_t scramble(uint64_t x) {
  for (int round = 0; round < 2; ++round) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
  return x >> 32;
}

template <class T>
__global__ void fillRandomly(T* values, size_t count, uint64_t seed) {
  size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < count) values[i] = T(scramble(i + (seed << 40)) * 0x1p-31f - 1);
}

template <class T>
__global__ void pickSamples(const T* values, size_t count, float* samples) {
  samples[threadIdx.x] = float(values[scramble(threadIdx.x) % count]);
}

// Uniform from -1 to 1: tensor cores run faster on zeros.
template <class T>
class Array {
 public:
  Array(size_t count, int seed) : count_(count) {
    CHECK(cudaMalloc(&data_, count * sizeof(T)));
    fillRandomly<<<(count + 255) / 256, 256>>>(data_, count, seed);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  T* data() const { return data_; }

  std::vector<float> samples() const {
    std::vector<float> samples(256);
    Array<float> picked(samples.size(), 0);
    pickSamples<<<1, samples.size()>>>(data_, count_, picked.data());
    CHECK(cudaMemcpy(samples.data(), picked.data(), samples.size() * sizeof(float), cudaMemcpyDeviceToHost));
    return samples;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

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

// One line for bench/run: the group, the case, its time, then samples of what it wrote.
template <class T, class Call>
void measure(const char* group, const char* name, const Array<T>& output, Call call) {
  std::printf("%s\t%s\t%.3f\t", group, name, microseconds(call));
  for (float sample : output.samples()) std::printf("%g ", sample);
  std::printf("\n");
}

}  // namespace bench

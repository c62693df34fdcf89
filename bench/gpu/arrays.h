// Random data on the device, and the line that a measured case prints.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <vector>

#include "events.h"

namespace bench {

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
  Array(size_t count, int seed) : count_(count), seed_(seed) {
    CHECK(cudaMalloc(&data_, count * sizeof(T)));
    refill();
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  T* data() const { return data_; }
  void refill() const { fillRandomly<<<(count_ + 255) / 256, 256>>>(data_, count_, seed_); }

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
  int seed_;
};

// The group, the case, its time, then samples of what it wrote.
template <class T>
void print(const char* group, const char* name, double time, const Array<T>& output) {
  std::printf("%s\t%s\t%.3f\t", group, name, time);
  for (float sample : output.samples()) std::printf("%g ", sample);
  std::printf("\n");
}

// The samples are of one call, since a call that updates its output is timed more often on the faster side.
template <class T, class Call>
void measure(const char* group, const char* name, const Array<T>& output, Call call) {
  double time = microseconds(call);
  output.refill();
  call();
  print(group, name, time, output);
}

}  // namespace bench

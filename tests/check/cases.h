// Many small programs in one, so that they cost one compilation: `PROGRAM CASE bug|fixed`. A case's lines
// that end in `BUG: kind` or `WARNING: kind` are what the checker must report of it, and nothing else may be.
// Its fixed twin, and a case without such lines, must be clean.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Case {
  Case(const char* name, void (*run)(bool)) : name(name), run(run), next(first) { first = this; }

  static inline Case* first = nullptr;
  const char* name;
  void (*run)(bool bug);
  Case* next;
};

#define CASE(name)                     \
  static void run_##name(bool);        \
  Case case_##name(#name, run_##name); \
  static void run_##name([[maybe_unused]] bool bug)

#define REQUIRE(condition) ((condition) ? void() : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

// kCounting is the ints 1, 2, 3 and so on, whatever the type of the elements.
enum Contents { kZeros, kCounting, kUnwritten };

template <class T>
struct Buffer {
  explicit Buffer(size_t count, Contents contents = kZeros) {
    cudaMalloc(&data, count * sizeof(T));
    if (contents == kUnwritten) return;
    T* values = static_cast<T*>(calloc(count, sizeof(T)));
    for (size_t i = 0; contents == kCounting && i < count * sizeof(T) / 4; i++)
      reinterpret_cast<int*>(values)[i] = i + 1;
    cudaMemcpy(data, values, count * sizeof(T), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    free(values);
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data); }

  operator T*() const { return data; }
  T at(size_t index) const {
    T value;
    cudaMemcpy(&value, data + index, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  }

  T* data;
};

template <class T>
struct Managed {
  explicit Managed(size_t count) { cudaMallocManaged(&data, count * sizeof(T)); }
  Managed(const Managed&) = delete;
  ~Managed() { cudaFree(data); }

  operator T*() const { return data; }

  T* data;
};

struct Stream {
  explicit Stream(unsigned flags = cudaStreamDefault) { cudaStreamCreateWithFlags(&handle, flags); }
  ~Stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }

  cudaStream_t handle;
};

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)

int main(int count, char** words) {
  for (Case* each = Case::first; each && count == 3; each = each->next)
    if (!strcmp(each->name, words[1])) return each->run(!strcmp(words[2], "bug")), cudaDeviceSynchronize(), 0;
  return 1;
}

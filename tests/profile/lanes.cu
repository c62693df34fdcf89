// Runs one warp's load and store, in global and shared memory, for each line of a file: the width in bytes,
// then each lane's element, or -1 for an inactive lane. The rest of a line is ignored.
//
// `lanes FILE PACK` gives each launch PACK lines, 4 at most, and drops any left over. It runs the nth in 33^n
// blocks. No count exceeds 32, so each is a digit of the launch's total, and a slow profiler records PACK
// times as many.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

constexpr int kBytes = 16384, kBase = 33;

struct Pattern {
  int width;
  int elements[32];
};

__constant__ Pattern patterns[4];

template <class T>
__device__ void touch(const char* in, char* out, int element) {
  __shared__ T tile[kBytes / 2 / sizeof(T)];
  if (element >= 0) tile[element] = reinterpret_cast<const T*>(in)[element];
  __syncthreads();
  if (element >= 0) reinterpret_cast<T*>(out)[element] = tile[element];
}

__global__ void lanes(const char* in, char* out) {
  int which = 0;
  for (unsigned end = 1; blockIdx.x >= end; end = end * kBase + 1) ++which;
  int element = patterns[which].elements[threadIdx.x];
  switch (patterns[which].width) {
    case 1: return touch<char>(in, out, element);
    case 2: return touch<short>(in, out, element);
    case 4: return touch<int>(in, out, element);
    case 8: return touch<int2>(in, out, element);
    case 16: return touch<int4>(in, out, element);
  }
}

int main(int, char** arguments) {
  std::ifstream file(arguments[1]);
  int pack = atoi(arguments[2]), count = 0, blocks = 0;
  char *in, *out;
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  Pattern batch[4];
  for (std::string line; std::getline(file, line);) {
    if (line[0] == '#') continue;
    std::istringstream words(line);
    words >> batch[count].width;
    for (int& element : batch[count].elements) words >> element;
    blocks = blocks * kBase + 1;
    if (++count < pack) continue;
    cudaMemcpyToSymbol(patterns, batch, sizeof batch);
    lanes<<<blocks, 32>>>(in, out);
    count = blocks = 0;
  }
  return cudaDeviceSynchronize();
}

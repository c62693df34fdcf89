// Runs an expression over many operands and prints a hash of its results. The expected hashes were
// recorded on an H100, unless a program names another GPU. With DIGEST_VERBOSE set, every result is printed
// too.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <vector>

typedef unsigned long long u64;

__host__ __device__ inline u64 mix(u64 x) {
  x = (x + 0x9e3779b97f4a7c15ull) * 0xbf58476d1ce4e5b9ull;
  x = (x ^ x >> 29) * 0x94d049bb133111ebull;
  return x ^ x >> 32;
}

// Random bytes, half of them at the edges of their range.
__host__ __device__ inline u64 edgy(u64 seed) {
  const u64 random = mix(seed), choices = mix(random);
  u64 result = 0;
  for (int at = 0; at < 64; at += 8) {
    const unsigned choice = choices >> at & 15;
    result |= ((choice < 8 ? 0xff000081ff807f01ull >> 8 * choice : random >> at) & 0xff) << at;
  }
  return result;
}

template <class T>
__host__ __device__ u64 bitsOf(T value) {
  static_assert(sizeof value <= 16, "only the first and last words count");
  u64 words[(sizeof value + 7) / 8] = {};
  memcpy(words, &value, sizeof value);
  return sizeof value > 8 ? words[0] ^ mix(words[sizeof words / 8 - 1]) : words[0];
}

template <class Word>
u64 hashOfWords(const Word* words, size_t count) {
  u64 hash = 0;
  for (size_t i = 0; i < count; ++i) hash = mix(hash ^ words[i]);
  return hash;
}

// Where one thread puts its results, a row for each RECORD that it passes.
struct Recorder {
  u64* results;
  int* lines;
  int threads, row;

  __device__ void add(int thread, int line, u64 bits) {
    if (thread == 0) lines[row] = line;
    results[row++ * threads + thread] = bits;
  }
};
#define RECORD(...) out.add(blockIdx.x* blockDim.x + threadIdx.x, __LINE__, bitsOf(__VA_ARGS__))

// Launches a kernel of `blocks` x `threads`, and prints a hash for each of its RECORDs.
template <class... Parameters, class... Arguments>
void digest(const char* title, void (*kernel)(Recorder, Parameters...), int blocks, int threads,
            Arguments... arguments) {
  const int kRows = 256, total = blocks * threads;
  Recorder out = {nullptr, nullptr, total, 0};
  cudaMalloc(&out.results, kRows * total * sizeof(u64));
  cudaMalloc(&out.lines, kRows * sizeof(int));
  cudaMemset(out.lines, 0, kRows * sizeof(int));
  kernel<<<blocks, threads>>>(out, arguments...);

  int lines[kRows] = {};
  printf("%s:", title);
  if (cudaError_t error = cudaMemcpy(lines, out.lines, sizeof lines, cudaMemcpyDeviceToHost))
    printf(" %s", cudaGetErrorName(error));
  std::vector<u64> results(total);
  for (int row = 0; row < kRows && lines[row]; ++row) {
    cudaMemcpy(results.data(), out.results + row * total, total * sizeof(u64), cudaMemcpyDeviceToHost);
    printf(row % 12 || !row ? " %06llx" : "\n  %06llx", hashOfWords(results.data(), total) >> 40);
    if (!getenv("DIGEST_VERBOSE")) continue;
    fprintf(stderr, "%s, row %d, line %d:", title, row, lines[row]);
    for (u64 bits : results) fprintf(stderr, " %llx", bits);
    fprintf(stderr, "\n");
  }
  printf("\n");
  cudaFree(out.results);
  cudaFree(out.lines);
}

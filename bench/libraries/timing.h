// The frame of a program that times one operation, through a CUDA library or, with --direct, straight through
// the CPU library behind it. It prints lines of `name value`, which bench/run reads.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <vector>

namespace bench {

struct Options {
  Options(int count, char** words) {
    for (int i = 1; i < count; ++i) {
      direct |= std::strcmp(words[i], "--direct") == 0;
      std::sscanf(words[i], "--repeats=%d", &repeats);
      std::sscanf(words[i], "--scale=%lf", &scale);
    }
  }

  bool direct = false;
  int repeats = 5;
  double scale = 1;
};

// The same values for both ways, from -1 to 1.
inline std::vector<float> noise(size_t count) {
  static unsigned state = 1;
  std::vector<float> values(count);
  for (float& value : values) value = (state = state * 1664525 + 1013904223) * 0x1p-31f - 1;
  return values;
}

// `operation` returns when its result is complete. The first run only warms up.
template <class Operation>
void time(const Options& options, Operation operation) {
  operation();
  std::vector<double> seconds;
  std::clock_t cpuStart = std::clock();
  for (int i = 0; i < options.repeats; ++i) {
    auto start = std::chrono::steady_clock::now();
    operation();
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  double cpuSeconds = 1.0 * (std::clock() - cpuStart) / CLOCKS_PER_SEC / options.repeats;
  std::sort(seconds.begin(), seconds.end());
  std::printf("seconds %.9f\ncpu_seconds %.9f\n", seconds[seconds.size() / 2], cpuSeconds);
}

// The two ways must agree on this.
inline void printChecksum(const std::vector<float>& result) {
  double sum = 0;
  for (size_t i = 0; i < result.size(); ++i) sum += result[i] * result[i] * (1 + i % 7);
  std::printf("checksum %.9g\n", sum);
}

}  // namespace bench

// A program here is a list of scenarios. Each needs a process of its own, and prints only what goes wrong.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include "../programs/runtime/expect.h"

static __global__ void increment(int* value) { atomicAdd(value, 1); }

// It polls nothing, so the device cannot tell it from a long computation.
static __global__ void endless(volatile int* started, int step) {
  *started = 1;
  for (unsigned i = 1; i != 0; i += step) started[1] = i;
}

inline void startEndlessKernel() {
  int* started = nullptr;
  OK(cudaMallocHost(&started, 8));
  *started = 0;
  endless<<<1, 1>>>(started, 2);
  cudaStreamQuery(nullptr);
  while (!*(volatile int*)started) usleep(1000);
}

inline void expectWorkingDevice(int threads = 32) {
  int* value = deviceArray<int>(1);
  increment<<<2, threads>>>(value);
  EXPECT_EQ(fetch(value), 2 * threads);
  OK(cudaFree(value));
}

template <class Body>
void inThreads(int count, Body body) {
  std::vector<std::thread> threads;
  for (int i = 0; i < count; i++) threads.emplace_back(body, i);
  for (std::thread& thread : threads) thread.join();
}

// What the process holds apart from files, which is where leaks show.
inline double residentMegabytes() {
  long resident = 0, files = 0;
  FILE* status = fopen("/proc/self/statm", "r");
  EXPECT_EQ(fscanf(status, "%*d %ld %ld", &resident, &files), 2);
  fclose(status);
  return (resident - files) * 1e-6 * getpagesize();
}

inline char** arguments;  // those after the scenario's name

#define SCENARIO(function) {#function, function}

inline int play(char** words, const std::map<std::string, void (*)()>& scenarios) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  arguments = words + 2;
  scenarios.at(words[1])();
  return 0;
}

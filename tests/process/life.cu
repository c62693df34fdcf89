// What programs do to the process around CUDA: exit, reset, fork, and load other code.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>

#include <atomic>

#include "scenario.h"

constexpr int kChosenStatus = 7;

// Made before CUDA starts, so destroyed after all that CUDA's libraries leave for exit.
struct AtTheVeryEnd {
  ~AtTheVeryEnd() {
    if (action) action();
  }
  void (*action)() = nullptr;
} last;

int* kept;

void exitWithWorkQueued() {
  int* value = deviceArray<int>(1 << 20);
  for (int i = 0; i < 100; i++) {
    increment<<<256, 256>>>(value);
    OK(cudaMemsetAsync(value, 0, 4 << 20));
    OK(cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr));
  }
  exit(kChosenStatus);
}

void exitDuringEndlessKernel() {
  kept = deviceArray<int>(1);
  last.action = [] { cudaFree(kept); };
  startEndlessKernel();
  exit(kChosenStatus);
}

void exitFromAnotherThread() {
  startEndlessKernel();
  std::thread([] { usleep(50'000), exit(kChosenStatus); }).detach();
  cudaDeviceSynchronize();
  pause();
}

// Each block shape is compiled anew.
void exitWhileOthersCompile() {
  kept = deviceArray<int>(1);
  expectWorkingDevice();
  std::thread([] {
    for (int threads = 1;; threads = threads % 1024 + 1) increment<<<1, threads>>>(kept);
  }).detach();
  last.action = [] { usleep(300'000); };
  exit(kChosenStatus);
}

void exitFromCallback() {
  kept = deviceArray<int>(1);
  last.action = [] { cudaFree(kept); };
  OK(cudaLaunchHostFunc(nullptr, [](void*) { exit(kChosenStatus); }, nullptr));
  pause();
}

void callFromDestructors() {
  static cudaStream_t stream;
  atexit([] { OK(cudaStreamDestroy(stream)); });
  kept = deviceArray<int>(1);
  OK(cudaStreamCreate(&stream));
  expectWorkingDevice();
  last.action = [] {
    OK(cudaFree(kept));
    for (int threads : {33, 64}) expectWorkingDevice(threads);
    OK(cudaDeviceReset());
    exit(kChosenStatus);
  };
}

void callFromCallback() {
  kept = deviceArray<int>(1);
  auto callback = [](void*) {
    int value = 0;
    FAILS(cudaDeviceSynchronize(), cudaErrorNotPermitted);
    FAILS(cudaMemcpy(&value, kept, 4, cudaMemcpyDeviceToHost), cudaErrorNotPermitted);
    FAILS(cudaFree(kept), cudaErrorNotPermitted);
  };
  OK(cudaLaunchHostFunc(nullptr, callback, nullptr));
  OK(cudaFree(kept));
}

__device__ int generation = 5;

void resetAndGoOn() {
  for (int round = 0; round < 2; round++) {
    inThreads(4, [](int) {
      cudaStream_t stream;
      int *value = deviceArray<int>(1), changed = 6;
      OK(cudaStreamCreate(&stream));
      OK(cudaMemcpyToSymbol(generation, &changed, 4));
      for (int i = 0; i < 100; i++) increment<<<64, 32, 0, stream>>>(value);
    });
    inThreads(4, [](int) { OK(cudaSetDevice(0)), OK(cudaDeviceReset()); });
    inThreads(4, [](int) {
      int seen = 0;
      OK(cudaMemcpyFromSymbol(&seen, generation, 4));
      EXPECT_EQ(seen, 5);
      expectWorkingDevice();
    });
  }
}

// CUDA leaves this undefined. Here the calls may fail, but the process lives and a last reset mends all.
void resetUnderOtherThreads() {
  inThreads(4, [](int index) {
    for (int i = 0; i < 100; i++) {
      int* value = nullptr;
      cudaStream_t stream = nullptr;
      cudaStreamCreate(&stream);
      if (cudaMalloc(&value, 4) == cudaSuccess) increment<<<2, 32, 0, stream>>>(value);
      if (i % 4 == index) cudaDeviceReset();
      cudaStreamSynchronize(stream);
      cudaFree(value);
    }
  });
  cudaSetDevice(0);
  OK(cudaDeviceReset());
  expectWorkingDevice();
}

struct Plugin {
  Plugin() : handle(dlopen(arguments[0], RTLD_NOW)) { EXPECT(handle); }
  ~Plugin() { dlclose(handle); }
  int call(const char* name) { return ((int (*)())dlsym(handle, name))(); }
  void* handle;
};

template <class Body>
void inChild(Body body) {
  pid_t child = fork();
  if (child == 0) body(), exit(kChosenStatus);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, kChosenStatus << 8);
}

void forkBeforeFirstCall() {
  int version = 0;
  OK(cudaRuntimeGetVersion(&version));
  inChild([] { expectWorkingDevice(); });
  expectWorkingDevice();
}

// The other threads hold every lock that there is, at one fork or another.
void forkWhileBusy() {
  Plugin plugin;
  std::atomic<bool> done{false};
  EXPECT_EQ(plugin.call("counted"), 1);
  std::thread others([&] {
    inThreads(2, [&](int) {
      while (!done) OK(cudaSetDevice(0)), expectWorkingDevice(), plugin.call("counted");
    });
  });
  for (int i = 0; i < 20; i++)
    inChild([] {
      void* memory = nullptr;
      alarm(20);
      FAILS(cudaMalloc(&memory, 4), cudaErrorInitializationError);
      FAILS(cudaSetDevice(0), cudaErrorInitializationError);
      FAILS(cudaDeviceSynchronize(), cudaErrorInitializationError);
    });
  EXPECT_EQ(system("exit 3"), 3 << 8);
  FILE* pipe = popen("echo x", "r");
  EXPECT_EQ(fgetc(pipe), 'x');
  EXPECT_EQ(pclose(pipe), 0);
  done = true;
  others.join();
}

void forkDuringFirstCall() {
  std::thread first([] { expectWorkingDevice(); });
  for (int i = 0; i < 5; i++)
    inChild([] {
      alarm(20);
      cudaError_t status = cudaFree(nullptr);
      EXPECT(status == cudaSuccess || status == cudaErrorInitializationError);
      _exit(kChosenStatus);
    });
  first.join();
}

// Each load starts with fresh variables, and is unloaded with its kernels still queued. Prints the growth.
void reloadPlugin() {
  int loads = atoi(arguments[1]);
  double before = 0;
  for (int i = 0; i < loads; i++) {
    if (i == loads / 4) before = residentMegabytes();
    Plugin plugin;
    EXPECT_EQ(plugin.call("countedInManagedMemory"), 1);
    EXPECT_EQ(plugin.call("counted"), 1);
    OK(plugin.call("leaveWorkQueued"));
  }
  OK(cudaDeviceSynchronize());
  printf("%.1f\n", residentMegabytes() - before);
}

void exitWhilePluginLaunches() {
  static Plugin& plugin = *new Plugin;
  plugin.call("counted");
  for (int i = 0; i < 2; i++)
    std::thread([count = (int (*)())dlsym(plugin.handle, "counted")] {
      for (;;) count();
    }).detach();
  usleep(50'000);
  last.action = [] { usleep(50'000); };
  exit(kChosenStatus);
}

// The library's `useLlvm`, if it has one, runs between Heddle's own uses.
void anotherLlvm() {
  if (arguments[1] == std::string("after")) OK(cudaFree(nullptr));
  void* library = dlopen(arguments[0], RTLD_NOW | RTLD_GLOBAL);
  EXPECT(library);
  for (int threads : {32, 64}) {
    if (auto use = (int (*)())dlsym(library, "useLlvm")) EXPECT_EQ(use(), 42);
    expectWorkingDevice(threads);
  }
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurse(int* value) { *value = fibonacci(*value + 10); }

void callFromSmallStack() {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 10);
  auto body = [](void*) -> void* {
    for (int i = 0; i < 100; i++) {
      int* value = deviceArray<int>(1);
      recurse<<<1, 1>>>(value);
      EXPECT_EQ(fetch(value), 55);
    }
    return nullptr;
  };
  EXPECT_EQ(pthread_create(&thread, &attributes, body, nullptr), 0);
  pthread_join(thread, nullptr);
}

int main(int, char** words) {
  return play(words,
              {SCENARIO(exitWithWorkQueued), SCENARIO(exitDuringEndlessKernel),
               SCENARIO(exitFromAnotherThread), SCENARIO(exitWhileOthersCompile), SCENARIO(exitFromCallback),
               SCENARIO(exitWhilePluginLaunches), SCENARIO(callFromDestructors), SCENARIO(callFromCallback),
               SCENARIO(callFromSmallStack), SCENARIO(resetAndGoOn), SCENARIO(resetUnderOtherThreads),
               SCENARIO(forkBeforeFirstCall), SCENARIO(forkWhileBusy), SCENARIO(forkDuringFirstCall),
               SCENARIO(reloadPlugin), SCENARIO(anotherLlvm)});
}

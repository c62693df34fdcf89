// Ways in which a program may live and end under a tool. Each first launches `spill`, which both tools
// report.
#include <nvtx3/nvToolsExt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>

__global__ void spill(int* out) { out[threadIdx.x * 32] = 1; }

__global__ void spin(volatile int* flags) {
  flags[blockDim.x] = 1;  // past the end
  while (!flags[0]) continue;
}

void onSignal(int) { _exit(write(1, "handled\n", 8) == 8 ? 9 : 1); }

int main(int, char** words) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  const std::string mode = words[1];
  if (mode == "handlers")
    for (int number : {SIGSEGV, SIGBUS, SIGTRAP}) signal(number, onSignal);
  if (mode == "fork-first" && fork()) wait(nullptr);
  int *data, *flags;
  cudaMalloc(&data, 31 * 32 * sizeof(int));  // a row too few
  spill<<<1, 32>>>(data);
  if (mode == "queued") return 0;
  cudaDeviceSynchronize();

  if (mode == "fork") {
    if (!fork()) exit(cudaDeviceSynchronize() == cudaSuccess);
    int status;
    wait(&status);
    printf("child %d\n", status);
  } else if (mode == "exec") {
    usleep(500'000);
    execl(words[0], words[0], "reset", nullptr);
  } else if (mode == "reset") {
    cudaDeviceReset();
    cudaMalloc(&data, 31 * 32 * sizeof(int));
    spill<<<1, 32>>>(data);
  } else if (mode == "handlers") {
    // The checker traps this harmless access, unseen by the program. The second fault is the program's own.
    cudaMallocManaged(&flags, 4096);
    spill<<<1, 1>>>(flags);
    flags[1] = 1;
    cudaDeviceSynchronize();
    usleep(500'000);
    puts("unharmed");
    *static_cast<volatile int*>(nullptr) = 1;
  } else if (mode == "endless") {
    cudaMallocManaged(&flags, 4);
    flags[0] = 0;
    spin<<<1, 1>>>(flags);
    usleep(500'000);
    puts("launched");
  } else if (mode == "often") {
    for (int i = 0; i < 5000; i++) {
      nvtxRangePushA("never popped");
      spill<<<1, 32>>>(data);
    }
  }
  cudaFree(data);
}

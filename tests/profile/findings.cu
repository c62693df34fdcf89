// flags: -rdc=true
// A kernel for each kind of finding, marked on its line, and others whose counts are known.
#include <csignal>
#include <cstdlib>
#include <string>
#include <thread>

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

struct Point {
  float x, y, z;
};

__global__ void members(const Point* points, float* out) {
  float x = points[ID].x;  // finding: uncoalesced
  out[ID] = x;
}

__global__ void columns(float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.x][0] = threadIdx.x;  // finding: bank-conflict
  __syncthreads();
  out[threadIdx.x] = tile[0][threadIdx.x];
}

__global__ void alternate(float* out, int rounds) {
  float value = out[ID];
  if (threadIdx.x % 4 == 0) {  // finding: divergence
#pragma unroll 1
    for (int i = 0; i < rounds; ++i) value = value * value + 1;
  }
  out[ID] = value;
}

__global__ void total(float* sum) {
  atomicAdd(sum, 1.0f);  // finding: atomic-contention
}

__global__ void doubles(double* out) {
  double value = out[ID];
#pragma unroll
  for (int i = 0; i < 64; ++i) value = value * value + 0.25;  // finding: double-precision
  out[ID] = value;
}

__global__ void hungry(float* out) {
  extern __shared__ float room[];
  room[threadIdx.x] = 1;
  __syncthreads();
  out[ID] = room[0];
}

__global__ void child(float* out) { out[threadIdx.x] = 1; }
__global__ void parent(float* out) { child<<<1, 64>>>(out); }

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recursive(float* out, int n) { out[threadIdx.x] = fibonacci(n); }

__global__ void tick(float* out) { *out += 1; }

int main(int count, char** arguments) {
  float* data;
  cudaMalloc(&data, 16 << 20);
  cudaMemset(data, 0, 16 << 20);
  std::string mode = count > 1 ? arguments[1] : "";
  if (mode == "launches") {
    auto work = [&] {
      for (int i = 0; i < atoi(arguments[2]) / 2; ++i) tick<<<1, 1, 0, cudaStreamPerThread>>>(data);
    };
    std::thread other(work);
    work();
    other.join();
  } else if (mode == "rounds") {
    alternate<<<4096, 256>>>(data, atoi(arguments[2]));
  } else if (mode == "crash") {
    columns<<<1, 32>>>(data);
    cudaDeviceSynchronize();
    raise(SIGSEGV);
  } else if (mode == "fault") {
    columns<<<1, 32>>>(data);
    tick<<<1, 1>>>(nullptr);
    return cudaDeviceSynchronize() ? 7 : 0;
  } else {
    members<<<1024, 256>>>(reinterpret_cast<Point*>(data), data + (1 << 20));
    columns<<<1, 32>>>(data);
    alternate<<<256, 256>>>(data, 100);
    total<<<256, 256>>>(data);
    doubles<<<256, 256>>>(reinterpret_cast<double*>(data));
    cudaFuncSetAttribute(hungry, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 << 10);
    hungry<<<2, 64, 100 << 10>>>(data);
    recursive<<<1, 32>>>(data, 6);
    parent<<<1, 1>>>(data);
  }
  return cudaDeviceReset();
}

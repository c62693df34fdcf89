__device__ int calls, ballast[1 << 16];
__managed__ int managedCalls;
__global__ void count() { calls++; }
__global__ void countManaged() { managedCalls++; }
__global__ void churn() { ballast[blockIdx.x * blockDim.x + threadIdx.x]++; }

extern "C" int counted() {
  int value = -1;
  count<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, calls, sizeof value);
  return value;
}

extern "C" int countedInManagedMemory() {
  managedCalls += 10;
  countManaged<<<1, 1>>>();
  cudaDeviceSynchronize();
  return managedCalls - 10;
}

extern "C" int leaveWorkQueued() {
  for (int i = 0; i < 20; i++) churn<<<256, 256>>>();
  return cudaGetLastError();
}

// Lanes recurse to different depths, and each call reads a local variable of the kernel through a pointer.

__managed__ int total;

__device__ int fibonacci(int n, const int* bias) {
  return n < 2 ? n + *bias : fibonacci(n - 1, bias) + fibonacci(n - 2, bias);
}

__global__ void recurse() {
  int bias = threadIdx.x % 2;
  atomicAdd(&total, fibonacci(threadIdx.x % 10, &bias));
}

int main() {
  recurse<<<1, 40>>>();
  cudaDeviceSynchronize();
  printf("recursion: %d\n", total);
}

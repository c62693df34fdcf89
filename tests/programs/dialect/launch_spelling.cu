// Launches with a braced size, with split chevrons, and with sizes that are doubles.
// clang-format off
#include <cstdio>
__global__ void shape(int tag) {
  if (threadIdx.x + threadIdx.y + blockIdx.x == 0) printf("%d: %u x %u, %u blocks\n", tag, blockDim.x, blockDim.y, gridDim.x);
}
int main() {
  shape<<<2, {4, 3, 1}>>>(1);
  shape << <3, 5 >> > (2);  // as Visual Studio's formatter leaves it
  shape<<<ceil(10 / 4.0), 2.0>>>(3);
  cudaDeviceSynchronize();
}

// A __shared__ array of a type whose constructor does something.
#include <cstdio>
struct Point {
  float x, y;
  __device__ Point() : x(0), y(0) {}
  __device__ Point(float x, float y) : x(x), y(y) {}
};
__global__ void fillPoints() {
  __shared__ Point points[4];
  points[threadIdx.x] = Point(threadIdx.x, 10.f * threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) printf("%g %g\n", points[1].x, points[3].y);
}
int main() {
  fillPoints<<<1, 4>>>();
  cudaDeviceSynchronize();
}

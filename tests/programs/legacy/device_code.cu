// flags: -arch=sm_30
// What CUDA 12 removed: texture and surface references, and collectives without a mask. Also functions
// that programs of that time had to define for themselves.
#include <device_functions.h>
#include <surface_functions.h>

texture<int2> doubles;
texture<uchar4, cudaTextureType2D, cudaReadModeNormalizedFloat> picture;
texture<float, 3> volume;
surface<void, 2> canvas;

__device__ double atomicAdd(double* address, double value) { return *address += 100 * value; }
__device__ double __shfl_xor(double value, int, int = 32) { return -value; }

__device__ float corner(texture<float, 3> from) { return tex3D(from, 1.5f, 1.5f, 1.0f); }

__global__ void paint() { surf2Dwrite(make_uchar4(51 * threadIdx.x, 255, 0, 0), canvas, 4 * threadIdx.x, 1); }

__global__ void show() {
  int sum = threadIdx.x;
  for (int step = 16; step; step /= 2) sum += __shfl_down(sum, step);
  const unsigned odd = __ballot(threadIdx.x % 2);
  const int any = __any(threadIdx.x == 9), all = __all(threadIdx.x), third = __shfl(int(threadIdx.x), 3);
  if (threadIdx.x) return;
  double total = 1;
  atomicAdd(&total, __shfl_xor(2.0, 1));
  printf("warp %d %x %d %d %d, own functions %g\n", sum, odd, any, all, third, total);

  const int2 halves = tex1Dfetch(doubles, 2);
  const float4 color = tex2D(picture, 2, 1), reds = tex2Dgather(picture, 2, 1);
  uchar4 raw;
  surf2Dread(&raw, canvas, 12, 1);
  printf("%g, %.2f %.2f, %.2f %.2f, %d, %g\n", __hiloint2double(halves.y, halves.x), color.x, color.y, reds.x,
         reds.y, raw.x, corner(volume));
}

int main() {
  const double numbers[4] = {1, 2, 3.25, 4};
  double* linear;
  cudaMalloc(&linear, sizeof numbers);
  cudaMemcpy(linear, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  cudaBindTexture(0, doubles, linear, sizeof numbers);

  cudaArray *image, *cube;
  cudaMallocArray(&image, &picture.channelDesc, 4, 2, cudaArraySurfaceLoadStore | cudaArrayTextureGather);
  cudaBindSurfaceToArray(canvas, image);
  cudaBindTextureToArray(picture, image);

  float cells[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  cudaMalloc3DArray(&cube, &volume.channelDesc, make_cudaExtent(2, 2, 2));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(cells, 8, 2, 2);
  copy.dstArray = cube;
  copy.extent = make_cudaExtent(2, 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  volume.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(volume, cube);

  paint<<<1, 4>>>();
  show<<<1, 32>>>();
  cudaThreadSynchronize();
}

// flags: -lcudnn
// Prints the statuses of some wrong calls and a right one, which is still queued at exit. It is C, as cudnn.h
// must be.
#include <cudnn.h>
#include <stdio.h>
#include <stdlib.h>

static cudnnHandle_t handle;
static cudnnFilterDescriptor_t filter;
static cudnnConvolutionDescriptor_t convolution;
static float* data;

static void show(cudnnStatus_t status) { puts(cudnnGetErrorString(status)); }
static void destroyLate(void) { show(cudnnDestroy(handle)); }

static cudnnTensorDescriptor_t image(int side) {
  cudnnTensorDescriptor_t descriptor;
  cudnnCreateTensorDescriptor(&descriptor);
  cudnnSetTensor4dDescriptor(descriptor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 2, side, side);
  return descriptor;
}

static void convolve(cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t y) {
  const float one = 1, zero = 0;
  show(cudnnConvolutionForward(handle, &one, x, data, filter, data, convolution,
                               CUDNN_CONVOLUTION_FWD_ALGO_GEMM, NULL, 0, &zero, y, data + 64));
}

int main(void) {
  atexit(destroyLate);
  cudnnCreate(&handle);
  cudaMalloc((void**)&data, 128 * sizeof(float));
  cudnnCreateFilterDescriptor(&filter);
  cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 2, 2, 3, 3);
  cudnnCreateConvolutionDescriptor(&convolution);
  cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
  cudnnTensorDescriptor_t x = image(5), y = image(3), destroyed = image(5);
  cudnnDestroyTensorDescriptor(destroyed);

  char reason[200];
  convolve(x, x);
  cudnnGetLastErrorString(reason, sizeof reason);
  puts(reason);
  convolve(destroyed, y);
  cudnnCTCLossDescriptor_t loss;
  show(cudnnCreateCTCLossDescriptor(&loss));
  convolve(x, y);
}

// flags: -lcudnn
// Convolution forward and backward: stride, padding, dilation, groups, NHWC, true convolution. Small integers
// keep it exact.
#include <cudnn.h>
#include <cmath>
#include <cstdio>

#define CHECK(call)                                              \
  do {                                                           \
    cudnnStatus_t s = call;                                      \
    if (s) {                                                     \
      printf("line %d: %s\n", __LINE__, cudnnGetErrorString(s)); \
      exit(1);                                                   \
    }                                                            \
  } while (0)

static float* filled(int n, int mul, int mod) {
  float* p;
  cudaMallocManaged(&p, n * 4);
  for (int i = 0; i < n; i++) p[i] = (i * mul + i / 11) % mod - mod / 2;
  return p;
}
static long digest(const float* v, int n) {
  cudaDeviceSynchronize();
  long sum = 0;
  for (int i = 0; i < n; i++) sum += lroundf(v[i]) * (i % 31 + 1);
  return sum;
}

struct Case {
  const char* name;
  int pad, stride, dilation, groups;
  cudnnTensorFormat_t format;
  cudnnConvolutionMode_t mode;
  float beta;
};

int main() {
  const Case cases[] = {{"plain", 1, 1, 1, 1, CUDNN_TENSOR_NCHW, CUDNN_CROSS_CORRELATION, 0},
                        {"flipped", 1, 1, 1, 1, CUDNN_TENSOR_NCHW, CUDNN_CONVOLUTION, 0},
                        {"stride 2", 0, 2, 1, 1, CUDNN_TENSOR_NCHW, CUDNN_CROSS_CORRELATION, 0},
                        {"dilation 2", 2, 1, 2, 1, CUDNN_TENSOR_NCHW, CUDNN_CROSS_CORRELATION, 0},
                        {"2 groups", 1, 1, 1, 2, CUDNN_TENSOR_NCHW, CUDNN_CROSS_CORRELATION, 0},
                        {"depthwise", 1, 2, 1, 4, CUDNN_TENSOR_NCHW, CUDNN_CROSS_CORRELATION, 0},
                        {"NHWC", 1, 1, 1, 1, CUDNN_TENSOR_NHWC, CUDNN_CROSS_CORRELATION, 0},
                        {"accumulate", 1, 1, 1, 1, CUDNN_TENSOR_NCHW, CUDNN_CROSS_CORRELATION, 2}};
  cudnnHandle_t h;
  CHECK(cudnnCreate(&h));
  cudnnTensorDescriptor_t xd, yd;
  cudnnFilterDescriptor_t wd;
  cudnnConvolutionDescriptor_t cd;
  cudnnCreateTensorDescriptor(&xd);
  cudnnCreateTensorDescriptor(&yd);
  cudnnCreateFilterDescriptor(&wd);
  cudnnCreateConvolutionDescriptor(&cd);
  size_t room = 64 << 20;
  void* work;
  cudaMalloc(&work, room);
  for (const Case& k : cases) {
    int n, c, oh, ow, got;
    CHECK(cudnnSetTensor4dDescriptor(xd, k.format, CUDNN_DATA_FLOAT, 2, 4, 9, 8));
    CHECK(cudnnSetFilter4dDescriptor(wd, CUDNN_DATA_FLOAT, k.format, 8, 4 / k.groups, 3, 2));
    CHECK(cudnnSetConvolution2dDescriptor(cd, k.pad, k.pad, k.stride, k.stride, k.dilation, k.dilation,
                                          k.mode, CUDNN_DATA_FLOAT));
    CHECK(cudnnSetConvolutionGroupCount(cd, k.groups));
    CHECK(cudnnGetConvolution2dForwardOutputDim(cd, xd, wd, &n, &c, &oh, &ow));
    CHECK(cudnnSetTensor4dDescriptor(yd, k.format, CUDNN_DATA_FLOAT, n, c, oh, ow));
    int nx = 576, nw = 192 / k.groups, ny = n * c * oh * ow;
    float *x = filled(nx, 3, 7), *w = filled(nw, 2, 5), *y = filled(ny, 1, 3), *dy = filled(ny, 4, 5),
          *dx = filled(nx, 1, 3), *dw = filled(nw, 1, 3), one = 1;
    cudnnConvolutionFwdAlgoPerf_t f;
    cudnnConvolutionBwdDataAlgoPerf_t d;
    cudnnConvolutionBwdFilterAlgoPerf_t g;
    CHECK(cudnnGetConvolutionForwardAlgorithm_v7(h, xd, wd, cd, yd, 1, &got, &f));
    CHECK(cudnnGetConvolutionBackwardDataAlgorithm_v7(h, wd, yd, cd, xd, 1, &got, &d));
    CHECK(cudnnGetConvolutionBackwardFilterAlgorithm_v7(h, xd, yd, cd, wd, 1, &got, &g));
    CHECK(cudnnConvolutionForward(h, &one, xd, x, wd, w, cd, f.algo, work, room, &k.beta, yd, y));
    CHECK(cudnnConvolutionBackwardData(h, &one, wd, w, yd, dy, cd, d.algo, work, room, &k.beta, xd, dx));
    CHECK(cudnnConvolutionBackwardFilter(h, &one, xd, x, yd, dy, cd, g.algo, work, room, &k.beta, wd, dw));
    printf("%-10s %dx%dx%dx%d y %ld dx %ld dw %ld\n", k.name, n, c, oh, ow, digest(y, ny), digest(dx, nx),
           digest(dw, nw));
  }
  cudnnDestroy(h);
}

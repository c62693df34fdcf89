// flags: -lcublas -lcublasLt
// What random shapes do not reach: handles, transfers, streams, graphs, special values, rotations and
// cublasXt.
#include <cublasLt.h>
#include <cublasXt.h>

#include <cmath>
#include <thread>

#include "../runtime/expect.h"

#define DONE(call) EXPECT_EQ(call, CUBLAS_STATUS_SUCCESS)
#define NEAR(actual, expected) EXPECT(fabs((actual) - (expected)) <= 1e-5 * fabs(expected) + 1e-12)

const cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;
const float kZero = 0, kOne = 1;
cublasHandle_t handle;

template <class T = float>
T* onDevice(const std::vector<T>& values) {
  T* pointer = deviceArray<T>(values.size());
  DONE(cublasSetVector(values.size(), sizeof(T), values.data(), 1, pointer, 1));
  OK(cudaDeviceSynchronize());
  return pointer;
}

void settings() {
  cublasHandle_t other;
  DONE(cublasCreate(&other));
  cublasMath_t math;
  cublasPointerMode_t pointers;
  cublasAtomicsMode_t atomics;
  cudaStream_t stream;
  int count = -1, version = 0, major = -1;
  DONE(cublasSetMathMode(other, CUBLAS_TF32_TENSOR_OP_MATH));
  DONE(cublasSetPointerMode(other, CUBLAS_POINTER_MODE_DEVICE));
  DONE(cublasSetAtomicsMode(other, CUBLAS_ATOMICS_ALLOWED));
  DONE(cublasSetStream(other, cudaStreamPerThread));
  DONE(cublasSetSmCountTarget(other, 1));
  DONE(cublasSetWorkspace(other, deviceArray<char>(1 << 20), 1 << 20));
  for (cublasHandle_t each : {handle, other}) {
    DONE(cublasGetMathMode(each, &math));
    DONE(cublasGetPointerMode(each, &pointers));
    DONE(cublasGetAtomicsMode(each, &atomics));
    DONE(cublasGetStream(each, &stream));
    DONE(cublasGetSmCountTarget(each, &count));
    printf("math %d, pointers %d, atomics %d, own stream %d, multiprocessors %d\n", math, pointers, atomics,
           stream == cudaStreamPerThread, count);
  }
  DONE(cublasGetVersion(other, &version));
  DONE(cublasGetProperty(MAJOR_VERSION, &major));
  EXPECT_EQ(version / 10000, major);
  printf("%s: %s\n", cublasGetStatusName(CUBLAS_STATUS_NOT_INITIALIZED),
         cublasGetStatusString(CUBLAS_STATUS_NOT_INITIALIZED));
  DONE(cublasDestroy(other));
}

// Unless the math mode allows tf32, every bit of a float counts.
void precision() {
  const int n = 256;
  float *a = onDevice(std::vector<float>(n * n, 1 + 0x1p-15f)), *b = onDevice(std::vector<float>(n * n, 1)),
        *c = deviceArray<float>(n * n);
  DONE(cublasSgemm(handle, kN, kN, n, n, n, &kOne, a, n, b, n, &kZero, c, n));
  EXPECT_EQ(fetch(c + 777), n + 0x1p-7);
  DONE(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  OK(cudaMemset(c, 0, n * n * sizeof *c));
  DONE(cublasSgemm(handle, kN, kN, n, n, n, &kOne, a, n, b, n, &kZero, c, n));
  EXPECT(fabs(fetch(c + 777) - n) <= 0x1p-7);
  DONE(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  OK(cudaMemset(c, 0, n * n * sizeof *c));
  // The compute type of CUDA 10.
  DONE(cublasGemmEx(handle, kN, kN, n, n, n, &kOne, b, CUDA_R_32F, n, b, CUDA_R_32F, n, &kZero, c, CUDA_R_32F,
                    n, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
  EXPECT_EQ(fetch(c), n);
}

void transfers() {
  std::vector<float> source = counting<float>(24), back(24);
  float* device = deviceArray<float>(24);
  auto show = [&] {
    OK(cudaDeviceSynchronize());
    for (float& value : back) printf("%g ", value), value = 0;
    puts("");
  };
  DONE(cublasSetVector(5, 4, source.data() + 1, 2, device, 3));
  DONE(cublasGetVectorAsync(6, 4, device, 3, back.data(), 4, nullptr));
  show();
  DONE(cublasSetMatrix(2, 3, 4, source.data(), 8, device, 5));
  DONE(cublasGetMatrixAsync(3, 3, 4, device, 5, back.data(), 4, nullptr));
  show();
  DONE(cublasSetVectorAsync_64(4, 4, source.data() + 20, 1, device, 1, nullptr));
  DONE(cublasSetMatrixAsync(1, 2, 4, source.data() + 7, 4, device + 4, 2, nullptr));
  DONE(cublasGetVector(8, 4, device, 1, back.data(), 1));
  show();
}

__global__ void waitThenFill(volatile int* go, float* values, int count) {
  while (!*go) continue;
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] = 2;
}

// The calls return before a kernel that is ahead of them has ended, and still see what it writes.
void streams() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  DONE(cublasSetStream(handle, stream));
  float *a = deviceArray<float>(64), *c = deviceArray<float>(64);
  int* go;
  OK(cudaMallocHost(&go, sizeof(int)));
  // The first round loads the kernels, which may wait for the device.
  for (int atOnce : {1, 0}) {
    OK(cudaMemset(a, 0, 256));
    OK(cudaDeviceSynchronize());
    *go = atOnce;
    float factor = 3;
    waitThenFill<<<1, 32, 0, stream>>>(go, a, 64);
    DONE(cublasSgemm(handle, kN, kN, 8, 8, 8, &factor, a, 8, a, 8, &kZero, c, 8));
    DONE(cublasSaxpy(handle, 64, &factor, a, 1, c, 1));
    factor = NAN;
    *static_cast<volatile int*>(go) = 1;
    float sum = 0;
    DONE(cublasSasum(handle, 64, c, 1, &sum));
    EXPECT_EQ(sum, 64 * 102);
  }
  DONE(cublasSetStream(handle, nullptr));
}

// Each replay reads the factor that is in device memory then. Some of these calls need scratch memory.
void graphs() {
  const int n = 4, length = 300000;
  float *a = onDevice(std::vector<float>(n * n, 1)), *c = deviceArray<float>(n * n),
        *ones = onDevice(std::vector<float>(length, 1));
  float *factors = onDevice({0, 1}), *sum = deviceArray<float>(1);
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  DONE(cublasSetStream(handle, stream));
  DONE(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  DONE(cublasSgemm(handle, kT, kN, n, n, n, factors, a, n, a, n, factors + 1, c, n));
  DONE(cublasSsyrk(handle, CUBLAS_FILL_MODE_UPPER, kN, n, n, factors, a, n, factors + 1, c, n));
  DONE(cublasSscal(handle, length, factors, ones, 1));
  DONE(cublasSasum(handle, length, ones, 1, sum));
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&replay, graph));
  OK(cudaGraphDestroy(graph));
  EXPECT_EQ(fetch(ones), 1);
  for (float factor : {2, 4}) {
    OK(cudaMemcpy(factors, &factor, sizeof factor, cudaMemcpyHostToDevice));
    OK(cudaGraphLaunch(replay, stream));
    printf("replay: %g %g %g\n", fetch(c + 1), fetch(c + n), fetch(sum));
  }
  OK(cudaGraphExecDestroy(replay));
  DONE(cublasSetStream(handle, nullptr));
  DONE(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

// A thread that has made no CUDA call.
void threads() {
  float* x = onDevice({3, 4});
  std::thread([&] {
    float norm = 0;
    DONE(cublasSnrm2(handle, 2, x, 1, &norm));
    EXPECT_EQ(norm, 5);
  }).join();
}

void specialValues() {
  float *x = onDevice({1, NAN, INFINITY, -2}), *y = onDevice({5, 6, 7, 8}), result = -1;
  DONE(cublasSaxpy(handle, 4, &kZero, x, 1, y, 1));
  EXPECT_EQ(fetch(y + 1), 6);
  // An increment of 0 repeats an element.
  DONE(cublasSaxpy(handle, 4, &kOne, x, 0, y, 1));
  DONE(cublasSdot(handle, 4, x + 3, 0, y, 1, &result));
  EXPECT_EQ(result, -60);
  DONE(cublasScopy(handle, 4, x + 3, 0, y, 1));
  EXPECT_EQ(fetch(y + 2), -2);
  DONE(cublasSnrm2(handle, 2, x + 2, 1, &result));
  EXPECT_EQ(result, INFINITY);
  DONE(cublasSnrm2(handle, 2, x, 1, &result));
  EXPECT(std::isnan(result));
  DONE(cublasSasum(handle, 4, y, -1, &result));
  EXPECT_EQ(result, 0);
  int64_t position = -1;
  DONE(cublasIsamax_64(handle, 2, x + 2, 1, &position));
  EXPECT_EQ(position, 1);
  DONE(cublasSscal(handle, 4, &kZero, x, 1));
  printf("scaled by zero: %d NaNs\n", std::isnan(fetch(x + 1)) + std::isnan(fetch(x + 2)));
  DONE(cublasSgeam(handle, kT, kN, 2, 2, &kOne, onDevice({1, 2, 3, 4}), 2, &kZero, nullptr, 2, y, 2));
  EXPECT_EQ(fetch(y + 1), 3);

  float* singular = onDevice({1, 2, 2, 4, 0, 1, 1, 0});
  float** members = onDevice<float*>({singular, singular + 4});
  int *pivots = deviceArray<int>(4), *info = deviceArray<int>(2);
  DONE(cublasSgetrfBatched(handle, 2, members, 2, pivots, info, 2));
  printf("info %d %d, pivots %d %d\n", fetch(info), fetch(info + 1), fetch(pivots), fetch(pivots + 2));
  OK(cudaMemset(info, 9, 8));
  DONE(cublasSgetriBatched(handle, 2, members, 2, pivots, onDevice<float*>({x, y}), 2, info, 2));
  printf("info %d %d\n", fetch(info), fetch(info + 1));
}

void groups() {
  float *a = onDevice({1, 2, 3, 4}), *c = deviceArray<float>(6), alpha[] = {1, 10}, beta[] = {0, 0};
  cublasOperation_t operations[] = {kN, kT};
  int sizes[] = {1, 2}, counts[] = {2, 1};
  float **inputs = onDevice<float*>({a + 1, a + 2, a}), **outputs = onDevice<float*>({c, c + 1, c + 2});
  DONE(cublasSgemmGroupedBatched(handle, operations, operations, sizes, sizes, sizes, alpha, inputs, sizes,
                                 inputs, sizes, beta, outputs, sizes, 2, counts));
  printf("groups: %g %g %g %g\n", fetch(c), fetch(c + 1), fetch(c + 2), fetch(c + 3));
}

// More members than one dimension of a grid holds.
void longBatch() {
  const int count = 65536 + 1;
  float *a = onDevice(counting<float>(count)), *c = deviceArray<float>(count + 1);
  DONE(cublasSgemvStridedBatched(handle, kN, 1, 1, &kOne, a, 1, 1, a + 2, 1, 0, &kZero, c, 1, 1, count));
  EXPECT_EQ(fetch(c + count - 1), 2 * (count - 1));
  EXPECT_EQ(fetch(c + count), 0);
}

void rotations() {
  for (auto [a, b] : {std::pair{3.0, -4.0}, {-4.0, 3.0}, {0.0, 2.0}, {0.0, 0.0}}) {
    double c, s, *copy = onDevice<double>({a, b, 0, 0});
    DONE(cublasDrotg(handle, &a, &b, &c, &s));
    printf("rotg: %.4f %.4f %.4f %.4f\n", a, b, c + 0.0, s + 0.0);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    DONE(cublasDrotg(handle, copy, copy + 1, copy + 2, copy + 3));
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    NEAR(fetch(copy + 3), s);
  }
  cuComplex a = {1, 2}, b = {2, -4}, sine;
  float cosine;
  DONE(cublasCrotg(handle, &a, &b, &cosine, &sine));
  printf("rotg: %.4f %.4f, %.4f, %.4f %.4f\n", a.x, a.y, cosine, sine.x, sine.y);

  // H takes (x, y) to (x1, 0), and keeps the weighted length.
  for (auto [d1, d2] : {std::pair{2.0, 0.5}, {0.5, 2.0}, {1e-12, 1e-13}, {1e9, 3e10}}) {
    double x1 = 3, y1 = 4, length = d1 * 9 + d2 * 16, param[5] = {}, *pair = onDevice<double>({x1, y1});
    DONE(cublasDrotmg(handle, &d1, &d2, &x1, &y1, param));
    DONE(cublasDrotm(handle, 1, pair, 1, pair + 1, 1, param));
    NEAR(fetch(pair), x1);
    EXPECT(fabs(fetch(pair + 1)) < 1e-9);
    NEAR(d1 * x1 * x1 / length, 1);
    printf("rotmg: flag %g\n", param[0]);
  }
}

void descriptors() {
  cublasLtMatmulDescOpaque_t desc;
  cublasLtMatrixLayout_t layout;
  DONE(cublasLtMatmulDescInit(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  DONE(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 4, 4, 4));
  int64_t ld = 0;
  uint32_t epilogue = 0;
  size_t written = 0;
  DONE(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, &ld, sizeof ld, &written));
  DONE(cublasLtMatmulDescGetAttribute(&desc, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue,
                                      nullptr));
  printf("ld %d in %zu bytes, epilogue %u\n", int(ld), written, epilogue);
  // A cuBLAS handle will do, and so will no algorithm.
  float *a = onDevice(counting<float>(16)), *d = deviceArray<float>(16);
  DONE(cublasLtMatmul(reinterpret_cast<cublasLtHandle_t>(handle), &desc, &kOne, a, layout, a, layout, &kZero,
                      nullptr, layout, d, layout, nullptr, nullptr, 0, nullptr));
  EXPECT_EQ(fetch(d + 1), 62);
  DONE(cublasLtMatrixLayoutDestroy(layout));
}

// The matrices are the host's, and longer than a tile.
void hostMatrices() {
  cublasXtHandle_t xt;
  int devices[] = {0};
  DONE(cublasXtCreate(&xt));
  DONE(cublasXtDeviceSelect(xt, 1, devices));
  DONE(cublasXtSetBlockDim(xt, 512));
  for (auto [m, k] : {std::pair{4200, 3}, {3, 4200}}) {
    std::vector<float> a(m * k), b(k * 2, 1), c(m * 2, 1);
    for (int i = 0; i < m * k; ++i) a[i] = i / k % 7 + i % k % 2;
    float two = 2;
    DONE(cublasXtSgemm(xt, kT, kN, m, 2, k, &kOne, a.data(), k, b.data(), k, &two, c.data(), m));
    for (int i : {0, m - 1, 2 * m - 2}) EXPECT_EQ(c[i], i % m % 7 * k + k / 2 + 2);
  }
  DONE(cublasXtDestroy(xt));
}

int main() {
  DONE(cublasCreate(&handle));
  RUN(settings);
  RUN(precision);
  RUN(transfers);
  RUN(streams);
  RUN(graphs);
  RUN(threads);
  RUN(specialValues);
  RUN(groups);
  RUN(longBatch);
  RUN(rotations);
  RUN(descriptors);
  RUN(hostMatrices);
  DONE(cublasDestroy(handle));
}

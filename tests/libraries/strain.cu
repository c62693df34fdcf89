// flags: -std=c++17 -lcublas -lcudnn -lcurand -lpthread
// The argument names a way to strain cuBLAS, cuDNN and cuRAND. What goes wrong is printed, and then "done".
#include <cublasLt.h>
#include <cublasXt.h>
#include <cublas_v2.h>
#include <cudnn.h>
#include <curand.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

#define EXPECT(value, wanted) expect(value, wanted, __LINE__)
#define OK(call) EXPECT(call, 0)

void expect(double value, double wanted, int line) {
  if (value != wanted) printf("line %d: %g, not %g\n", line, value, wanted);
}

constexpr auto kN = CUBLAS_OP_N;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
constexpr int kSide = 64, kCount = kSide * kSide;
const float one = 1, zero = 0;

template <class T>
T* filled(size_t count, T value) {
  std::vector<T> values(count, value);
  T* data = nullptr;
  OK(cudaMalloc(&data, count * sizeof(T)));
  OK(cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  OK(cudaStreamSynchronize(nullptr));
  return data;
}

float valueAt(const float* element, cudaStream_t stream = nullptr) {
  float value = -1;
  OK(cudaMemcpyAsync(&value, element, sizeof value, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  return value;
}

// A handle of each library, and a little work for each.
struct Libraries {
  Libraries() {
    OK(cublasCreate(&blas));
    OK(cudnnCreate(&dnn));
    OK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    OK(cudnnCreateTensorDescriptor(&images));
    OK(cudnnCreateFilterDescriptor(&filter));
    OK(cudnnCreateConvolutionDescriptor(&convolution));
    OK(cudnnSetTensor4dDescriptor(images, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 16, 16, 16));
    OK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 16, 16, 3, 3));
    OK(cudnnSetConvolution2dDescriptor(convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                       CUDNN_DATA_FLOAT));
    allocate();
  }

  ~Libraries() {
    OK(cudnnDestroyConvolutionDescriptor(convolution));
    OK(cudnnDestroyFilterDescriptor(filter));
    OK(cudnnDestroyTensorDescriptor(images));
    OK(curandDestroyGenerator(generator));
    OK(cudnnDestroy(dnn));
    OK(cublasDestroy(blas));
  }

  void allocate() { ones = filled(kCount, 1.f), output = filled(kCount, 0.f); }

  cublasStatus_t multiply() const {
    return cublasSgemm(blas, kN, kN, kSide, kSide, kSide, &one, ones, kSide, ones, kSide, &zero, output,
                       kSide);
  }
  cudnnStatus_t convolve() const {
    return cudnnConvolutionForward(dnn, &one, images, ones, filter, ones, convolution,
                                   CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, &zero, images,
                                   output);
  }
  curandStatus_t draw() const { return curandGenerateUniform(generator, output, kCount); }

  void checkProducts(cudaStream_t stream = nullptr) const {
    float sum = 0;
    OK(multiply());
    OK(cublasSasum(blas, kCount, output, 1, &sum));
    EXPECT(sum, kSide * kCount);
    OK(convolve());
    EXPECT(valueAt(output + 17, stream), 16 * 9);
  }

  cublasHandle_t blas;
  cudnnHandle_t dnn;
  curandGenerator_t generator;
  cudnnTensorDescriptor_t images;
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t convolution;
  float *ones, *output;
};

void absurdBlas(const Libraries& l) {
  constexpr auto kRefused = CUBLAS_STATUS_INVALID_VALUE;
  constexpr int kBig = INT_MAX;
  constexpr int64_t kHuge = INT64_MAX;
  cublasHandle_t h = l.blas;
  float *a = l.ones, *c = l.output, result;
  EXPECT(cublasSgemm(h, kN, kN, kBig, kBig, kBig, &one, a, kBig, a, kBig, &zero, c, kBig), kRefused);
  EXPECT(cublasSgemm_64(h, kN, kN, 2, 2, 2, &one, a, kHuge, a, 2, &zero, c, 2), kRefused);
  EXPECT(cublasSgemmStridedBatched(h, kN, kN, 2, 2, 2, &one, a, 2, 0, a, 2, 0, &zero, c, 2, kBig, kBig),
         kRefused);
  EXPECT(cublasSgemmStridedBatched(h, kN, kN, 2, 2, 2, &one, a, 2, INT64_MIN, a, 2, 0, &zero, c, 2, 4, 2),
         kRefused);
  EXPECT(cublasSgemvStridedBatched(h, kN, 2, 2, &one, a, 2, 0, a, 1, 0, &zero, c, 1, kHuge, 2), kRefused);
  EXPECT(cublasSgemv(h, kN, kBig, kBig, &one, a, kBig, a, 1, &zero, c, 1), kRefused);
  EXPECT(cublasSgbmv_64(h, kN, 2, 2, kHuge, kHuge, &one, a, 2, a, 1, &zero, c, 1), kRefused);
  EXPECT(cublasSsbmv(h, kLower, kBig, 1, &one, a, kBig, a, 1, &zero, c, 1), kRefused);
  EXPECT(cublasSspmv(h, kLower, kBig, &one, a, a, 1, &zero, c, 1), kRefused);
  EXPECT(cublasStrsm(h, CUBLAS_SIDE_LEFT, kLower, kN, CUBLAS_DIAG_UNIT, kBig, 1, &one, a, kBig, c, kBig),
         kRefused);
  EXPECT(cublasSsyrk(h, kLower, kN, kBig, 1, &one, a, kBig, &zero, c, kBig), kRefused);
  EXPECT(cublasSaxpy(h, kBig, &one, a, INT_MIN, c, 1), kRefused);
  EXPECT(cublasSdot_64(h, kHuge, a, 0, a, 0, &result), kRefused);
  EXPECT(cublasSetMatrix(kBig, kBig, kBig, &one, kBig, c, kBig), kRefused);

  cublasLtMatrixLayout_t layout;
  cublasLtMatmulDesc_t matmul;
  OK(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, kHuge, kHuge, kHuge));
  OK(cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  EXPECT(cublasLtMatmul(reinterpret_cast<cublasLtHandle_t>(h), matmul, &one, a, layout, a, layout, &zero, c,
                        layout, c, layout, nullptr, nullptr, 0, nullptr),
         kRefused);
  cublasXtHandle_t xt;
  int device = 0;
  OK(cublasXtCreate(&xt));
  OK(cublasXtDeviceSelect(xt, 1, &device));
  EXPECT(cublasXtSgemm(xt, kN, kN, SIZE_MAX, 1, 1, &one, a, SIZE_MAX, a, 1, &zero, c, SIZE_MAX), kRefused);
  OK(cublasXtSgemm(xt, kN, kN, 0, size_t{1} << 42, 0, &one, a, 1, a, 1, &zero, c, 1));
}

void absurdDnn(const Libraries& l) {
  constexpr auto kRefused = CUDNN_STATUS_NOT_SUPPORTED;
  constexpr auto kFloat = CUDNN_DATA_FLOAT;
  constexpr int kBig = INT_MAX;
  int n;
  size_t bytes;
  EXPECT(cudnnSetTensor4dDescriptor(l.images, CUDNN_TENSOR_NCHW, kFloat, kBig, kBig, kBig, kBig), kRefused);
  EXPECT(cudnnSetTensor4dDescriptor(l.images, CUDNN_TENSOR_NHWC, kFloat, 2, 1024, 1024, 1024), kRefused);
  EXPECT(cudnnSetTensor4dDescriptorEx(l.images, kFloat, 2, 2, 2, 2, kBig, kBig, kBig, kBig), kRefused);
  EXPECT(cudnnSetFilter4dDescriptor(l.filter, kFloat, CUDNN_TENSOR_NCHW, kBig, kBig, 3, 3), kRefused);
  OK(cudnnSetConvolution2dDescriptor(l.convolution, kBig, kBig, 1, 1, 1, 1, CUDNN_CONVOLUTION, kFloat));
  EXPECT(cudnnGetConvolution2dForwardOutputDim(l.convolution, l.images, l.filter, &n, &n, &n, &n), kRefused);
  OK(cudnnSetConvolution2dDescriptor(l.convolution, 0, 0, 1, 1, kBig, kBig, CUDNN_CONVOLUTION, kFloat));
  EXPECT(cudnnGetConvolution2dForwardOutputDim(l.convolution, l.images, l.filter, &n, &n, &n, &n),
         CUDNN_STATUS_BAD_PARAM);

  // A data gradient with two billion phases.
  cudnnTensorDescriptor_t pixel;
  OK(cudnnCreateTensorDescriptor(&pixel));
  OK(cudnnSetTensor4dDescriptor(pixel, CUDNN_TENSOR_NCHW, kFloat, 1, 1, 1, 1));
  OK(cudnnSetTensor4dDescriptor(l.images, CUDNN_TENSOR_NCHW, kFloat, 1, 1, 46340, 46340));
  OK(cudnnSetFilter4dDescriptor(l.filter, kFloat, CUDNN_TENSOR_NCHW, 1, 1, 1, 1));
  OK(cudnnSetConvolution2dDescriptor(l.convolution, 0, 0, kBig, kBig, 1, 1, CUDNN_CONVOLUTION, kFloat));
  OK(cudnnGetConvolutionBackwardDataWorkspaceSize(l.dnn, l.filter, pixel, l.convolution, l.images,
                                                  CUDNN_CONVOLUTION_BWD_DATA_ALGO_1, &bytes));

  cudnnRNNDescriptor_t rnn;
  cudnnRNNDataDescriptor_t sequences;
  OK(cudnnCreateRNNDescriptor(&rnn));
  OK(cudnnCreateRNNDataDescriptor(&sequences));
  EXPECT(cudnnSetRNNDescriptor_v8(rnn, CUDNN_RNN_ALGO_STANDARD, CUDNN_LSTM, CUDNN_RNN_DOUBLE_BIAS,
                                  CUDNN_BIDIRECTIONAL, CUDNN_LINEAR_INPUT, kFloat, kFloat, CUDNN_DEFAULT_MATH,
                                  kBig, kBig / 8, kBig / 8, 1000, nullptr, 0),
         kRefused);
  EXPECT(cudnnSetRNNDataDescriptor(sequences, kFloat, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED, 1, kBig, 1,
                                   &n, nullptr),
         kRefused);
}

void absurd() {
  Libraries l;
  absurdBlas(l);
  absurdDnn(l);
  EXPECT(curandGenerateUniform(l.generator, l.output, SIZE_MAX), CURAND_STATUS_OUT_OF_RANGE);
  EXPECT(valueAt(l.output), 0);
}

// A device could hold this batch, so it is queued, and faults.
void overrun() {
  Libraries l;
  float* c = l.output;
  OK(cublasSgemmStridedBatched(l.blas, kN, kN, 2, 2, 2, &one, c, 2, 0, c, 2, 0, &zero, c + 4, 2, 400,
                               INT_MAX));
  EXPECT(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  EXPECT(l.multiply(), CUBLAS_STATUS_EXECUTION_FAILED);
  EXPECT(l.convolve(), CUDNN_STATUS_EXECUTION_FAILED);
}

// Handles outlive it, but a generator's states do not, and their address may now be the program's.
void reset() {
  float* successor;
  {
    Libraries l;
    l.checkProducts();
    OK(l.draw());
    OK(cudaDeviceReset());
    successor = filled(1 << 20, 7.f);
    l.allocate();
    l.checkProducts();
    EXPECT(l.draw(), CURAND_STATUS_NOT_INITIALIZED);
  }
  EXPECT(valueAt(successor), 7);
}

void threads() {
  Libraries shared;
  std::vector<std::thread> all;
  for (int i = 0; i < 16; ++i)
    all.emplace_back([&] {
      Libraries l;
      cudaStream_t stream;
      OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
      OK(cublasSetStream(l.blas, stream));
      OK(cudnnSetStream(l.dnn, stream));
      OK(curandSetStream(l.generator, stream));
      OK(l.draw());
      float first = valueAt(l.output, stream), sum = 0;
      EXPECT(first > 0 && first <= 1, true);
      for (int round = 0; round < 8; ++round) {
        l.checkProducts(stream);
        OK(cublasSasum(shared.blas, kCount, l.ones, 1, &sum));
        EXPECT(sum, kCount);
      }
    });
  for (std::thread& thread : all) thread.join();
}

template <class Body>
void inChild(Body body) {
  fflush(stdout);
  int status = -1;
  if (pid_t child = fork()) return waitpid(child, &status, 0), OK(status);
  alarm(120);
  body();
  fflush(stdout);
  _exit(0);
}

// A child has a device only if its parent had not begun to use one. Otherwise it gets errors, and never
// hangs.
void forks() {
  inChild([] { Libraries().checkProducts(); });
  Libraries l;
  l.checkProducts();
  std::atomic<bool> over = false;
  std::thread busy([&] {
    for (cudaStream_t stream; !over;) cublasGetStream(l.blas, &stream);
  });
  for (int round = 0; round < 10; ++round)
    inChild([&] {
      EXPECT(l.multiply(), CUBLAS_STATUS_NOT_INITIALIZED);
      EXPECT(l.convolve(), CUDNN_STATUS_NOT_INITIALIZED);
      EXPECT(l.draw(), CURAND_STATUS_NOT_INITIALIZED);
    });
  over = true;
  busy.join();
  l.checkProducts();
}

void queued() {
  auto* l = new Libraries;
  for (int round = 0; round < 300; ++round) OK(l->multiply()), OK(l->convolve()), OK(l->draw());
}

// Made before the runtime starts, and so destroyed after whatever that has registered. A GPU's driver has
// shut down by then.
struct Late {
  ~Late() {
    if (libraries && cudaFree(nullptr) == cudaErrorCudartUnloading)
      EXPECT(libraries->multiply(), CUBLAS_STATUS_EXECUTION_FAILED);
    else if (libraries)
      libraries->checkProducts();
    delete libraries;
    puts("done");
  }
  Libraries* libraries = nullptr;
} late;

// An odd leading dimension makes the tuned kernels copy A, for which there is no room.
void full() {
  constexpr int kRows = 4097, kDepth = 4096, kColumns = 2;
  constexpr uint16_t kHalfOne = 0x3c00;
  Libraries l;
  uint16_t* a = filled(kRows * kDepth, kHalfOne);
  float* c = filled(kRows * kColumns, 0.f);
  void *spare = filled<char>(16 << 20, 0), *ignored;
  for (size_t bytes = size_t{1} << 40; bytes >= 2 << 20;)
    if (cudaMalloc(&ignored, bytes)) bytes /= 2;
  cudaGetLastError();
  OK(cudaFree(spare));
  OK(cublasSgemmEx(l.blas, kN, kN, kRows, kColumns, kDepth, &one, a, CUDA_R_16F, kRows, a, CUDA_R_16F, kDepth,
                   &zero, c, CUDA_R_32F, kRows));
  OK(cudaGetLastError());
  EXPECT(valueAt(c + kRows * kColumns - 1), kDepth);
}

int main(int, char** words) {
  const std::map<std::string, void (*)()> strains = {
      {"absurd", absurd}, {"overrun", overrun},
      {"reset", reset},   {"threads", threads},
      {"forks", forks},   {"queued", queued},
      {"full", full},     {"late", [] { late.libraries = new Libraries; }}};
  strains.at(words[1])();
}

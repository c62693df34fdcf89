// Trains a small convolutional network, with cuDNN and cuBLAS, to read the digits of a noisy seven-segment
// display.
//
//     heddle run examples/train_digits.cu -lcudnn -lcublas
#include <cublas_v2.h>
#include <cudnn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define CHECK(call) \
  if (int status = (call)) printf("line %d failed with status %d\n", __LINE__, status), exit(1)

const int kBatch = 64, kSide = 20, kClasses = 10, kSteps = 300;
const float kOne = 1, kZero = 0, kRate = 0.1f / kBatch;

cudnnHandle_t dnn;
cublasHandle_t blas;

// The standard fixes this generator's numbers, but not those of its distributions.
std::mt19937 generator(1);
float uniform(float reach) { return reach * (generator() * 0x1p-31f - 1); }

// Values and their gradients.
struct Tensor {
  Tensor(int n, int c, int side, float reach = 0) : channels(c), side(side), count(n * c * side * side) {
    CHECK(cudnnCreateTensorDescriptor(&shape));
    CHECK(cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, side, side));
    CHECK(cudaMalloc(&values, 2 * count * sizeof(float)));
    gradients = values + count;
    std::vector<float> start(count);
    if (reach > 0) std::generate(start.begin(), start.end(), [&] { return uniform(reach); });
    CHECK(cudaMemcpy(values, start.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  }

  ~Tensor() {
    cudaFree(values);
    cudnnDestroyTensorDescriptor(shape);
  }

  void descend() {
    const float step = -kRate;
    CHECK(cublasSaxpy(blas, count, &step, gradients, 1, values, 1));
  }

  int channels, side, count;
  cudnnTensorDescriptor_t shape;
  float *values, *gradients;
};

// A 3 x 3 convolution, a bias, 2 x 2 max pooling and a ReLU.
struct Block {
  Block(Tensor& input, int channels)
      : x(input),
        weights(channels, x.channels, 3, sqrtf(6.f / (9 * x.channels))),
        bias(1, channels, 1),
        sums(kBatch, channels, x.side),
        y(kBatch, channels, x.side / 2) {
    CHECK(cudnnCreateFilterDescriptor(&filter));
    CHECK(
        cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, channels, x.channels, 3, 3));
    CHECK(cudnnCreateConvolutionDescriptor(&convolution));
    CHECK(cudnnSetConvolution2dDescriptor(convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                          CUDNN_DATA_FLOAT));
    CHECK(cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH));  // no rounding to tf32
    CHECK(cudnnCreatePoolingDescriptor(&pooling));
    CHECK(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 2, 2, 0, 0, 2, 2));
    CHECK(cudnnCreateActivationDescriptor(&relu));
    CHECK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
    CHECK(cudaMalloc(&workspace, workspaceBytes));
    CHECK(cudaMalloc(&pooled, y.count * sizeof(float)));
  }

  ~Block() {
    cudaFree(pooled);
    cudaFree(workspace);
    cudnnDestroyActivationDescriptor(relu);
    cudnnDestroyPoolingDescriptor(pooling);
    cudnnDestroyConvolutionDescriptor(convolution);
    cudnnDestroyFilterDescriptor(filter);
  }

  void forward() {
    CHECK(cudnnConvolutionForward(dnn, &kOne, x.shape, x.values, filter, weights.values, convolution,
                                  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, workspace, workspaceBytes, &kZero,
                                  sums.shape, sums.values));
    CHECK(cudnnAddTensor(dnn, &kOne, bias.shape, bias.values, &kOne, sums.shape, sums.values));
    CHECK(cudnnPoolingForward(dnn, pooling, &kOne, sums.shape, sums.values, &kZero, y.shape, pooled));
    CHECK(cudnnActivationForward(dnn, relu, &kOne, y.shape, pooled, &kZero, y.shape, y.values));
  }

  void backward() {
    CHECK(cudnnActivationBackward(dnn, relu, &kOne, y.shape, y.values, y.shape, y.gradients, y.shape, pooled,
                                  &kZero, y.shape, y.gradients));
    CHECK(cudnnPoolingBackward(dnn, pooling, &kOne, y.shape, pooled, y.shape, y.gradients, sums.shape,
                               sums.values, &kZero, sums.shape, sums.gradients));
    CHECK(cudnnConvolutionBackwardBias(dnn, &kOne, sums.shape, sums.gradients, &kZero, bias.shape,
                                       bias.gradients));
    CHECK(cudnnConvolutionBackwardFilter(dnn, &kOne, x.shape, x.values, sums.shape, sums.gradients,
                                         convolution, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0, workspace,
                                         workspaceBytes, &kZero, filter, weights.gradients));
    if (x.channels > 1)  // the images need no gradient
      CHECK(cudnnConvolutionBackwardData(dnn, &kOne, filter, weights.values, sums.shape, sums.gradients,
                                         convolution, CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, workspace,
                                         workspaceBytes, &kZero, x.shape, x.gradients));
    weights.descend();
    bias.descend();
  }

  Tensor& x;
  Tensor weights, bias, sums, y;
  float* pooled;
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t convolution;
  cudnnPoolingDescriptor_t pooling;
  cudnnActivationDescriptor_t relu;
  void* workspace;
  size_t workspaceBytes = 32 << 20;
};

// A fully connected layer and a softmax, for the cross-entropy loss.
struct Classifier {
  explicit Classifier(Tensor& input)
      : x(input),
        features(x.count / kBatch),
        weights(kClasses, features, 1, 0.05f),
        scores(kBatch, kClasses, 1),
        chances(kBatch, kClasses, 1) {}

  void forward() {
    CHECK(cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, kClasses, kBatch, features, &kOne, weights.values,
                      features, x.values, features, &kZero, scores.values, kClasses));
    CHECK(cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &kOne, scores.shape,
                              scores.values, &kZero, chances.shape, chances.values));
  }

  void backward() {
    CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, features, kClasses, kBatch, &kOne, x.values, features,
                      scores.gradients, kClasses, &kZero, weights.gradients, features));
    CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, features, kBatch, kClasses, &kOne, weights.values,
                      features, scores.gradients, kClasses, &kZero, x.gradients, features));
    weights.descend();
  }

  Tensor& x;
  int features;
  Tensor weights, scores, chances;
};

// Draws a digit of random size and place, over noise.
void draw(int digit, float* image) {
  const int lit[kClasses] = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};
  const int ends[7][4] = {{0, 0, 1, 0}, {1, 0, 1, 1}, {1, 1, 1, 2}, {0, 2, 1, 2},
                          {0, 1, 0, 2}, {0, 0, 0, 1}, {0, 1, 1, 1}};
  const int width = 6 + generator() % 3, half = 5 + generator() % 3;
  const int left = 3 + generator() % 6, top = 1 + generator() % 4;
  std::generate_n(image, kSide * kSide, [] { return uniform(0.5f); });
  for (int segment = 0; segment < 7; ++segment)
    for (int y = ends[segment][1] * half; lit[digit] >> segment & 1 && y <= ends[segment][3] * half; ++y)
      for (int x = ends[segment][0] * width; x <= ends[segment][2] * width; ++x)
        image[(top + y) * kSide + left + x] += 1;
}

int main() {
  CHECK(cudnnCreate(&dnn));
  CHECK(cublasCreate(&blas));
  Tensor images(kBatch, 1, kSide);
  Block first(images, 8), second(first.y, 16);
  Classifier classifier(second.y);

  std::vector<float> pixels(images.count), chances(kBatch * kClasses);
  float recentAccuracy = 0;
  for (int step = 1; step <= kSteps; ++step) {
    // Every batch is new, so its accuracy is that on unseen images.
    for (int i = 0; i < kBatch; ++i) draw(i % kClasses, &pixels[i * kSide * kSide]);
    CHECK(cudaMemcpy(images.values, pixels.data(), pixels.size() * sizeof(float), cudaMemcpyHostToDevice));
    first.forward();
    second.forward();
    classifier.forward();

    CHECK(cudaMemcpy(chances.data(), classifier.chances.values, chances.size() * sizeof(float),
                     cudaMemcpyDeviceToHost));
    float loss = 0, accuracy = 0;
    for (int i = 0; i < kBatch; ++i) {
      float *row = &chances[i * kClasses], *right = row + i % kClasses;
      loss -= logf(*right) / kBatch;
      accuracy += (std::max_element(row, row + kClasses) == right) * 100.f / kBatch;
      *right -= 1;  // which makes the row the gradient of the loss
    }
    if (step <= 10 || step % 25 == 0) printf("step %3d  loss %.6f  accuracy %3.0f%%\n", step, loss, accuracy);
    fflush(stdout);
    if (step > kSteps - 20) recentAccuracy += accuracy / 20;

    CHECK(cudaMemcpy(classifier.scores.gradients, chances.data(), chances.size() * sizeof(float),
                     cudaMemcpyHostToDevice));
    classifier.backward();
    second.backward();
    first.backward();
  }
  printf("%.1f%% of the last %d images were read correctly\n", recentAccuracy, 20 * kBatch);
  CHECK(cublasDestroy(blas));
  CHECK(cudnnDestroy(dnn));
  return recentAccuracy < 95;
}

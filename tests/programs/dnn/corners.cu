// flags: -lcudnn
// What the documentation leaves open: ties, NaN, the layout of an RNN's weights, and the status for each kind
// of mistake. The expected output is that of NVIDIA's cuDNN 9.19.
#include <cudnn.h>

#include <cmath>
#include <cstdio>
#include <vector>

cudnnHandle_t handle;
const float one = 1, zero = 0;

struct Array {
  Array(int n, int c, int h, int w, std::vector<float> values = {7}, cudnnDataType_t type = CUDNN_DATA_FLOAT)
      : count(n * c * h * w) {
    cudnnCreateTensorDescriptor(&descriptor);
    cudnnSetTensor4dDescriptor(descriptor, CUDNN_TENSOR_NCHW, type, n, c, h, w);
    cudaMallocManaged(&data, sizeof(double) * count);
    for (int i = 0; i < count; ++i) data[i] = values[i % values.size()];
  }

  void print(const char* name, cudnnStatus_t status) const {
    cudaDeviceSynchronize();
    printf("%s: %d:", name, status);
    for (int i = 0; i < count; ++i) std::isnan(data[i]) ? printf(" nan") : printf(" %.4g", data[i] + 0.f);
    puts("");
  }

  int count;
  cudnnTensorDescriptor_t descriptor;
  float* data;
};
#define BOTH(array) array.descriptor, array.data

void pooling() {
  cudnnPoolingDescriptor_t pooling;
  cudnnCreatePoolingDescriptor(&pooling);
  Array x(1, 1, 2, 6, {1, 3, 3, 0, 2, 2, 3, 1, 0, 3, 2, 2}), y(1, 1, 1, 3), dy(1, 1, 1, 3, {1, 2, 4}),
      dx(1, 1, 2, 6);
  for (auto mode : {CUDNN_POOLING_MAX, CUDNN_POOLING_MAX_DETERMINISTIC}) {
    cudnnSetPooling2dDescriptor(pooling, mode, CUDNN_NOT_PROPAGATE_NAN, 2, 2, 0, 0, 2, 2);
    cudnnPoolingForward(handle, pooling, &one, BOTH(x), &zero, BOTH(y));
    dx.print("ties",
             cudnnPoolingBackward(handle, pooling, &one, BOTH(y), BOTH(dy), BOTH(x), &zero, BOTH(dx)));
  }
  Array odd(1, 1, 2, 6, {1, NAN, NAN, 5, -INFINITY, -INFINITY, 3, 2, 4, 1, -INFINITY, -INFINITY});
  for (auto nan : {CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}) {
    cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, nan, 2, 2, 0, 0, 2, 2);
    y.print("maximum with NaN", cudnnPoolingForward(handle, pooling, &one, BOTH(odd), &zero, BOTH(y)));
    dx.print("  its gradient",
             cudnnPoolingBackward(handle, pooling, &one, BOTH(y), BOTH(dy), BOTH(odd), &zero, BOTH(dx)));
  }

  for (auto mode : {CUDNN_POOLING_MAX, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
                    CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING}) {
    cudnnSetPooling2dDescriptor(pooling, mode, CUDNN_NOT_PROPAGATE_NAN, 2, 3, 0, 0, 2, 2);
    y.print("a window past the end", cudnnPoolingForward(handle, pooling, &one, BOTH(x), &zero, BOTH(y)));
  }
}

void activation() {
  cudnnActivationDescriptor_t activation;
  cudnnCreateActivationDescriptor(&activation);
  Array x(1, 5, 1, 1, {-1, 0, 2, 3, NAN}), y(1, 5, 1, 1), dy(1, 5, 1, 1), dx(1, 5, 1, 1),
      other(1, 5, 1, 1, {1, 1, -1, 1, 1});
  for (auto mode : {CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_CLIPPED_RELU, CUDNN_ACTIVATION_ELU}) {
    for (auto nan : {CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}) {
      cudnnSetActivationDescriptor(activation, mode, nan, 2);
      y.print("activation", cudnnActivationForward(handle, activation, &one, BOTH(x), &zero, BOTH(y)));
      dx.print("  its gradient", cudnnActivationBackward(handle, activation, &one, BOTH(y), BOTH(dy), BOTH(x),
                                                         &zero, BOTH(dx)));
    }
    dx.print("  with another y", cudnnActivationBackward(handle, activation, &one, BOTH(other), BOTH(dy),
                                                         BOTH(x), &zero, BOTH(dx)));
  }
}

void softmax() {
  Array x(4, 3, 1, 1, {1000, 1000, -INFINITY, 0, NAN, 1, -INFINITY, -INFINITY, -INFINITY, 0, -95, -200}),
      y(4, 3, 1, 1);
  for (auto algorithm : {CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_LOG})
    y.print("softmax", cudnnSoftmaxForward(handle, algorithm, CUDNN_SOFTMAX_MODE_CHANNEL, &one, BOTH(x),
                                           &zero, BOTH(y)));
}

void weightLayout(cudnnRNNMode_t cell, cudnnRNNBiasMode_t biases, cudnnRNNInputMode_t inputMode,
                  int projection) {
  cudnnRNNDescriptor_t rnn;
  cudnnCreateRNNDescriptor(&rnn);
  cudnnSetRNNDescriptor_v8(rnn, CUDNN_RNN_ALGO_STANDARD, cell, biases, CUDNN_BIDIRECTIONAL, inputMode,
                           CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT, CUDNN_DEFAULT_MATH,
                           inputMode == CUDNN_SKIP_INPUT ? 3 : 5, 3, projection, 2, nullptr, 0);
  size_t bytes = 0;
  cudnnGetRNNWeightSpaceSize(handle, rnn, &bytes);
  printf("cell %d, biases %d, input %d: %zu bytes\n", cell, biases, inputMode, bytes);
  Array weights(1, 1, 1, bytes / 4), matrix(1, 1, 1, 1), bias(1, 1, 1, 1);
  auto show = [&](const Array& part, void* address) {
    cudnnDataType_t type;
    int rank, sizes[3], strides[3];
    cudnnGetTensorNdDescriptor(part.descriptor, 3, &type, &rank, sizes, strides);
    if (!address) return printf(" none/%d", rank);
    return printf(" %dx%dx%d@%d", sizes[0], sizes[1], sizes[2],
                  int(static_cast<float*>(address) - weights.data));
  };
  for (int layer : {0, 1, 3}) {
    for (int id = 0; id < (cell == CUDNN_LSTM ? 9 : cell == CUDNN_GRU ? 6 : 2); ++id) {
      void *matrixAt = nullptr, *biasAt = nullptr;
      if (int status = cudnnGetRNNWeightParams(handle, rnn, layer, bytes, weights.data, id, matrix.descriptor,
                                               &matrixAt, bias.descriptor, &biasAt))
        printf(" status %d", status);
      else
        show(matrix, matrixAt), show(bias, biasAt);
    }
    puts("");
  }
}

void mistakes() {
  Array x(2, 4, 5, 5), y(2, 4, 5, 5), small(2, 4, 3, 3), narrow(2, 3, 5, 5),
      doubles(2, 4, 5, 5, {7}, CUDNN_DATA_DOUBLE), channels(1, 4, 1, 1);
  auto report = [&](const char* name, cudnnStatus_t status) {
    cudaDeviceSynchronize();
    bool untouched = true;
    for (const Array* array : {&x, &y, &small, &narrow, &channels})
      for (int i = 0; i < array->count; ++i) untouched &= array->data[i] == 7, array->data[i] = 7;
    printf("%s: %s%s\n", name, cudnnGetErrorString(cudnnStatus_t(CUDNN_STATUS_CATEGORY(status))),
           untouched ? "" : ", and wrote");
  };
  cudnnTensorDescriptor_t unset;
  cudnnCreateTensorDescriptor(&unset);
  int ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  report("a size of 0", cudnnSetTensor4dDescriptor(unset, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 0, 1, 1));
  report("a stride of 0", cudnnSetTensor4dDescriptorEx(unset, CUDNN_DATA_FLOAT, 2, 2, 2, 2, 0, 4, 2, 1));
  report("nine axes", cudnnSetTensorNdDescriptor(unset, CUDNN_DATA_FLOAT, 9, ones, ones));
  report("no handle", cudnnAddTensor(nullptr, &one, BOTH(x), &one, BOTH(y)));
  report("an unset descriptor", cudnnAddTensor(handle, &one, unset, x.data, &one, BOTH(y)));
  report("no alpha", cudnnAddTensor(handle, nullptr, BOTH(x), &one, BOTH(y)));
  report("no data", cudnnAddTensor(handle, &one, x.descriptor, nullptr, &one, BOTH(y)));
  report("adding another shape", cudnnAddTensor(handle, &one, BOTH(small), &one, BOTH(y)));
  report("adding another type", cudnnAddTensor(handle, &one, BOTH(doubles), &one, BOTH(y)));
  report("copying to another shape", cudnnTransformTensor(handle, &one, BOTH(small), &one, BOTH(y)));
  report("softmax to another shape",
         cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, BOTH(narrow),
                             &zero, BOTH(y)));
  report("softmax to another type",
         cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, BOTH(doubles),
                             &zero, BOTH(y)));
  report("no such softmax", cudnnSoftmaxForward(handle, cudnnSoftmaxAlgorithm_t(3),
                                                CUDNN_SOFTMAX_MODE_CHANNEL, &one, BOTH(x), &zero, BOTH(y)));

  cudnnActivationDescriptor_t activation;
  cudnnCreateActivationDescriptor(&activation);
  report("activation to another shape",
         cudnnActivationForward(handle, activation, &one, BOTH(small), &zero, BOTH(y)));
  cudnnPoolingDescriptor_t pooling;
  cudnnCreatePoolingDescriptor(&pooling);
  report("an empty window",
         cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 0, 2, 0, 0, 1, 1));
  cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING, CUDNN_PROPAGATE_NAN, 3, 3,
                              0, 0, 1, 1);
  report("pooling to other channels",
         cudnnPoolingForward(handle, pooling, &one, BOTH(narrow), &zero, BOTH(small)));
  cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING, CUDNN_PROPAGATE_NAN, 1, 1,
                              1, 1, 1, 1);
  report("padding as wide as the window",
         cudnnPoolingForward(handle, pooling, &one, BOTH(small), &zero, BOTH(y)));

  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t convolution;
  cudnnCreateFilterDescriptor(&filter);
  cudnnCreateConvolutionDescriptor(&convolution);
  cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 4, 4, 3, 3);
  report("negative padding", cudnnSetConvolution2dDescriptor(convolution, -1, 0, 1, 1, 1, 1,
                                                             CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT));
  cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT);
  Array w(4, 4, 3, 3), tiny(2, 4, 2, 2);
  auto convolve = [&](const Array& input, const Array& output, int algorithm = 0) {
    return cudnnConvolutionForward(handle, &one, BOTH(input), filter, w.data, convolution,
                                   cudnnConvolutionFwdAlgo_t(algorithm), nullptr, 0, &zero, BOTH(output));
  };
  report("a filter for other channels", convolve(narrow, small));
  report("too large an output", convolve(x, y));
  report("too small an output", convolve(x, tiny));

  report("no such algorithm", convolve(x, small, 8));
  report("too large a gradient",
         cudnnConvolutionBackwardData(handle, &one, filter, w.data, BOTH(x), convolution,
                                      CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, nullptr, 0, &zero, BOTH(y)));
  report("a bias of another shape",
         cudnnConvolutionBackwardBias(handle, &one, BOTH(narrow), &zero, BOTH(channels)));

  auto normalize = [&](const Array& parameters, double epsilon, float* savedMean) {
    return cudnnBatchNormalizationForwardTraining(handle, CUDNN_BATCHNORM_SPATIAL, &one, &zero, BOTH(x),
                                                  BOTH(y), BOTH(parameters), w.data, 1, nullptr, nullptr,
                                                  epsilon, savedMean, nullptr);
  };
  report("parameters of another shape", normalize(small, 1e-5, nullptr));
  report("a negative epsilon", normalize(channels, -1, nullptr));
  report("half of the saved statistics", normalize(channels, 1e-5, w.data));

  cudnnDropoutDescriptor_t dropout;
  cudnnCreateDropoutDescriptor(&dropout);
  report("too few dropout states", cudnnSetDropoutDescriptor(dropout, handle, 0.5, w.data, 4, 1));
  cudnnSetDropoutDescriptor(dropout, handle, 0.5, nullptr, 0, 1);
  report("dropout without states", cudnnDropoutForward(handle, dropout, BOTH(x), BOTH(y), w.data, 512));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudnnCreate(&handle);
  pooling();
  activation();
  softmax();
  weightLayout(CUDNN_RNN_TANH, CUDNN_RNN_SINGLE_INP_BIAS, CUDNN_LINEAR_INPUT, 3);
  weightLayout(CUDNN_RNN_RELU, CUDNN_RNN_NO_BIAS, CUDNN_LINEAR_INPUT, 3);
  weightLayout(CUDNN_RNN_TANH, CUDNN_RNN_DOUBLE_BIAS, CUDNN_SKIP_INPUT, 3);
  weightLayout(CUDNN_GRU, CUDNN_RNN_SINGLE_REC_BIAS, CUDNN_LINEAR_INPUT, 3);
  weightLayout(CUDNN_LSTM, CUDNN_RNN_DOUBLE_BIAS, CUDNN_LINEAR_INPUT, 3);
  weightLayout(CUDNN_LSTM, CUDNN_RNN_DOUBLE_BIAS, CUDNN_LINEAR_INPUT, 2);
  mistakes();
}

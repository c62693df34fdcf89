// flags: -std=c++17 -lcudnn
// Each descriptor gives back what it was given. The expected output is that of NVIDIA's cuDNN 9.19.
#include <cudnn.h>

#include <string>
#include <tuple>

#include "../runtime/expect.h"

#define DONE(call) EXPECT_EQ(call, CUDNN_STATUS_SUCCESS)
#define MAKE(Kind, name)          \
  cudnn##Kind##Descriptor_t name; \
  DONE(cudnnCreate##Kind##Descriptor(&name))
#define ASK(function, ...) printf("%s:%s\n", #function, answers(cudnn##function, __VA_ARGS__).c_str())

cudnnHandle_t handle;
constexpr auto kFloat = CUDNN_DATA_FLOAT, kHalf = CUDNN_DATA_HALF, kDouble = CUDNN_DATA_DOUBLE;

// What a function writes to its parameters after the given ones, each of which may be an array.
template <class... Parameters, class... Given>
std::string answers(cudnnStatus_t (*function)(Parameters...), Given... given) {
  if constexpr (sizeof...(Given) == sizeof...(Parameters)) {
    cudnnStatus_t status = function(given...);
    return status ? " status " + std::to_string(status / 1000 * 1000) : "";
  } else {
    using Result = std::remove_pointer_t<std::tuple_element_t<sizeof...(Given), std::tuple<Parameters...>>>;
    constexpr int kUnwritten = 99;
    std::vector<std::conditional_t<std::is_enum_v<Result>, int, Result>> results(6, kUnwritten);
    std::string rest = answers(function, given..., reinterpret_cast<Result*>(results.data())), text;
    for (double result : results) {
      char number[32];
      snprintf(number, sizeof number, "%c%g", text.empty() ? ' ' : 'x', result);
      if (result != kUnwritten) text += number;
    }
    return text + rest;
  }
}

void library() {
  for (auto check :
       {cudnnGraphVersionCheck, cudnnOpsVersionCheck, cudnnCnnVersionCheck, cudnnAdvVersionCheck})
    DONE(check());
  ASK(GetProperty, MAJOR_VERSION);
  cudaStream_t stream = nullptr;
  DONE(cudnnSetStream(handle, cudaStreamPerThread));
  DONE(cudnnGetStream(handle, &stream));
  EXPECT(stream == cudaStreamPerThread);
  cudnnStatus_t status = CUDNN_STATUS_BAD_PARAM;
  DONE(cudnnQueryRuntimeError(handle, &status, CUDNN_ERRQUERY_BLOCKING, nullptr));
  DONE(status);
}

void tensors() {
  MAKE(Tensor, x);
  DONE(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NHWC, kHalf, 2, 3, 4, 5));
  ASK(GetTensor4dDescriptor, x);
  ASK(GetTensorSizeInBytes, x);
  DONE(cudnnSetTensor4dDescriptorEx(x, kDouble, 2, 3, 4, 5, 200, 50, 12, 2));
  ASK(GetTensor4dDescriptor, x);
  ASK(GetTensorNdDescriptor, x, 3);
  ASK(GetTensorNdDescriptor, x, 6);
  ASK(GetTensorSizeInBytes, x);

  MAKE(Filter, w);
  DONE(cudnnSetFilter4dDescriptor(w, kHalf, CUDNN_TENSOR_NHWC, 8, 3, 4, 5));
  ASK(GetFilter4dDescriptor, w);
  ASK(GetFilterSizeInBytes, w);
  const int sizes[] = {6, 5, 4, 3, 2};
  DONE(cudnnSetFilterNdDescriptor(w, kDouble, CUDNN_TENSOR_NCHW, 5, sizes));
  ASK(GetFilterNdDescriptor, w, 6);
  ASK(GetFilterNdDescriptor, w, 4);
  ASK(GetFilterSizeInBytes, w);

  MAKE(OpTensor, op);
  DONE(cudnnSetOpTensorDescriptor(op, CUDNN_OP_TENSOR_MAX, kDouble, CUDNN_PROPAGATE_NAN));
  ASK(GetOpTensorDescriptor, op);
  MAKE(ReduceTensor, reduce);
  DONE(cudnnSetReduceTensorDescriptor(reduce, CUDNN_REDUCE_TENSOR_AMAX, kDouble, CUDNN_NOT_PROPAGATE_NAN,
                                      CUDNN_REDUCE_TENSOR_FLATTENED_INDICES, CUDNN_32BIT_INDICES));
  ASK(GetReduceTensorDescriptor, reduce);
}

void windows() {
  const int padding[] = {1, 2, 0}, stride[] = {3, 4, 5}, dilation[] = {6, 7, 8};
  MAKE(Convolution, convolution);
  for (int round = 0; round < 2; ++round) {
    DONE(cudnnSetConvolution2dDescriptor(convolution, 1, 2, 3, 4, 5, 6, CUDNN_CROSS_CORRELATION, kDouble));
    ASK(GetConvolution2dDescriptor, convolution);
    ASK(GetConvolutionGroupCount, convolution);
    ASK(GetConvolutionMathType, convolution);
    ASK(GetConvolutionReorderType, convolution);
    DONE(cudnnSetConvolutionGroupCount(convolution, 4));
    DONE(cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH));
    DONE(cudnnSetConvolutionReorderType(convolution, CUDNN_NO_REORDER));
  }
  DONE(cudnnSetConvolutionNdDescriptor(convolution, 3, padding, stride, dilation, CUDNN_CONVOLUTION, kFloat));
  ASK(GetConvolutionNdDescriptor, convolution, 4);
  ASK(GetConvolutionNdDescriptor, convolution, 2);

  MAKE(Pooling, pooling);
  MAKE(Tensor, x);
  DONE(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, kFloat, 2, 3, 40, 50));
  DONE(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX_DETERMINISTIC, CUDNN_PROPAGATE_NAN, 5, 6, 1, 2,
                                   3, 4));
  ASK(GetPooling2dDescriptor, pooling);
  ASK(GetPooling2dForwardOutputDim, pooling, x);
  DONE(cudnnSetPoolingNdDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_NOT_PROPAGATE_NAN, 3, dilation, padding,
                                   stride));
  ASK(GetPoolingNdDescriptor, pooling, 5);
  ASK(GetPoolingNdDescriptor, pooling, 2);
}

void layers() {
  MAKE(Activation, activation);
  DONE(cudnnSetActivationDescriptor(activation, CUDNN_ACTIVATION_ELU, CUDNN_PROPAGATE_NAN, 0.25));
  ASK(GetActivationDescriptor, activation);
  DONE(cudnnSetActivationDescriptorSwishBeta(activation, 1.5));
  ASK(GetActivationDescriptorSwishBeta, activation);
  MAKE(LRN, lrn);
  DONE(cudnnSetLRNDescriptor(lrn, 7, 0.125, 0.5, 3));
  ASK(GetLRNDescriptor, lrn);

  MAKE(Tensor, x);
  MAKE(Tensor, p);
  DONE(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, kFloat, 2, 3, 4, 5));
  DONE(cudnnSetTensor4dDescriptor(p, CUDNN_TENSOR_NCHW, kFloat, 1, 3, 1, 1));
  constexpr auto kMode = CUDNN_NORM_PER_CHANNEL;
  constexpr auto kOps = CUDNN_NORM_OPS_NORM;
  constexpr auto kAlgo = CUDNN_NORM_ALGO_STANDARD;
  size_t bytes[3] = {1, 1, 1};
  DONE(cudnnGetNormalizationForwardTrainingWorkspaceSize(handle, kMode, kOps, kAlgo, x, nullptr, x, p,
                                                         nullptr, p, &bytes[0], 1));
  DONE(cudnnGetNormalizationBackwardWorkspaceSize(handle, kMode, kOps, kAlgo, x, x, x, nullptr, x, p, nullptr,
                                                  p, &bytes[1], 1));
  DONE(cudnnGetNormalizationTrainingReserveSpaceSize(handle, kMode, kOps, kAlgo, nullptr, x, &bytes[2], 1));
  printf("normalisation's spaces: %zu %zu %zu\n", bytes[0], bytes[1], bytes[2]);
}

// A descriptor restored on a copy of the states draws the same masks as the original from then on.
void dropout() {
  constexpr int kCount = 256;
  MAKE(Dropout, original);
  MAKE(Dropout, restored);
  MAKE(Tensor, x);
  size_t stateBytes = 0, maskBytes = 0;
  DONE(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, kFloat, 1, 1, 1, kCount));
  DONE(cudnnDropoutGetStatesSize(handle, &stateBytes));
  DONE(cudnnDropoutGetReserveSpaceSize(x, &maskBytes));
  char *states = deviceArray<char>(stateBytes), *copy = deviceArray<char>(stateBytes),
       *mask = deviceArray<char>(maskBytes);
  float *in = deviceArray<float>(kCount), *out = deviceArray<float>(kCount);
  OK(cudaMemset(in, 0x3f, kCount * sizeof(float)));
  auto draw = [&](cudnnDropoutDescriptor_t descriptor) {
    std::vector<float> values(kCount);
    DONE(cudnnDropoutForward(handle, descriptor, x, in, x, out, mask, maskBytes));
    OK(cudaMemcpy(values.data(), out, kCount * sizeof(float), cudaMemcpyDeviceToHost));
    return values;
  };
  DONE(cudnnSetDropoutDescriptor(original, handle, 0.5, states, stateBytes, 42));
  std::vector<float> first = draw(original);
  OK(cudaMemcpy(copy, states, stateBytes, cudaMemcpyDeviceToDevice));
  DONE(cudnnRestoreDropoutDescriptor(restored, handle, 0.5, copy, stateBytes, 42));
  std::vector<float> second = draw(original);
  EXPECT(second != first);
  EXPECT(draw(restored) == second);

  float probability = 0;
  void* held = nullptr;
  unsigned long long seed = 0;
  DONE(cudnnGetDropoutDescriptor(restored, handle, &probability, &held, &seed));
  EXPECT(probability == 0.5 && held == copy && seed == 42);
}

// NVIDIA's toolkit no longer has these calls.
void rnnOfVersion7([[maybe_unused]] cudnnDropoutDescriptor_t dropout) {
#ifdef cudnnSetRNNDescriptor
  MAKE(RNN, rnn);
  DONE(cudnnSetRNNDescriptor_v5(rnn, 8, 2, dropout, CUDNN_SKIP_INPUT, CUDNN_BIDIRECTIONAL, CUDNN_LSTM,
                                kDouble));
  DONE(cudnnSetRNNMatrixMathType(rnn, CUDNN_FMA_MATH));
  DONE(cudnnSetRNNBiasMode(rnn, CUDNN_RNN_SINGLE_REC_BIAS));
  DONE(cudnnSetRNNPaddingMode(rnn, CUDNN_RNN_PADDED_IO_ENABLED));
  DONE(cudnnSetRNNProjectionLayers(handle, rnn, 5, 0));
  DONE(cudnnRNNSetClip(handle, rnn, CUDNN_RNN_CLIP_MINMAX, CUDNN_PROPAGATE_NAN, -2, 4));
  int hidden = 0, layers = 0;
  cudnnDropoutDescriptor_t held = nullptr;
  EXPECT(answers(cudnnGetRNNDescriptor_v6, handle, rnn, &hidden, &layers, &held) == " 1 1 2 0 1");
  EXPECT(hidden == 8 && layers == 2 && held == dropout);
  EXPECT(answers(cudnnGetRNNMatrixMathType, rnn) == " 3");
  EXPECT(answers(cudnnGetRNNBiasMode, rnn) == " 3");
  EXPECT(answers(cudnnGetRNNPaddingMode, rnn) == " 1");
  EXPECT(answers(cudnnGetRNNProjectionLayers, handle, rnn) == " 5 0");
  EXPECT(answers(cudnnRNNGetClip, handle, rnn) == " 1 1 -2 4");
  cudnnPersistentRNNPlan_t plan;
  DONE(cudnnCreatePersistentRNNPlan(rnn, 4, kDouble, &plan));
  DONE(cudnnSetPersistentRNNPlan(rnn, plan));
  DONE(cudnnDestroyPersistentRNNPlan(plan));
#endif
}

void rnn() {
  MAKE(Dropout, dropout);
  DONE(cudnnSetDropoutDescriptor(dropout, handle, 0, nullptr, 0, 1));
  rnnOfVersion7(dropout);

  MAKE(RNN, rnn);
  DONE(cudnnSetRNNDescriptor_v8(rnn, CUDNN_RNN_ALGO_STANDARD, CUDNN_LSTM, CUDNN_RNN_SINGLE_REC_BIAS,
                                CUDNN_BIDIRECTIONAL, CUDNN_LINEAR_INPUT, kHalf, kFloat, CUDNN_TENSOR_OP_MATH,
                                5, 8, 6, 2, dropout, CUDNN_RNN_PADDED_IO_ENABLED));
  auto withoutDropout = [](cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t* algo, cudnnRNNMode_t* cell,
                           cudnnRNNBiasMode_t* bias, cudnnDirectionMode_t* direction,
                           cudnnRNNInputMode_t* input, cudnnDataType_t* type, cudnnDataType_t* compute,
                           cudnnMathType_t* math, int* sizes, uint32_t* flags) {
    cudnnDropoutDescriptor_t held;
    return cudnnGetRNNDescriptor_v8(rnn, algo, cell, bias, direction, input, type, compute, math, sizes,
                                    sizes + 1, sizes + 2, sizes + 3, &held, flags);
  };
  printf("GetRNNDescriptor_v8:%s\n", answers(+withoutDropout, rnn).c_str());
  ASK(RNNGetClip_v9, rnn);
  DONE(cudnnRNNSetClip_v9(rnn, CUDNN_RNN_CLIP_MINMAX, -1.5, 2.5));
  ASK(RNNGetClip_v9, rnn);
  ASK(BuildRNNDynamic, handle, rnn, 4);

  MAKE(RNNData, data);
  const int lengths[] = {7, 2, 4};
  float fill = 0.75, filled = 0;
  int maxLength = 0, batch = 0, width = 0, found[4] = {9, 9, 9, 9};
  cudnnDataType_t type;
  cudnnRNNDataLayout_t layout;
  DONE(cudnnSetRNNDataDescriptor(data, kFloat, CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, 8, 3, 5, lengths,
                                 &fill));
  DONE(cudnnGetRNNDataDescriptor(data, &type, &layout, &maxLength, &batch, &width, 4, found, &filled));
  printf("GetRNNDataDescriptor: %d %d %d %d %d %dx%dx%dx%d %g\n", type, layout, maxLength, batch, width,
         found[0], found[1], found[2], found[3], filled);
}

int main() {
  DONE(cudnnCreate(&handle));
  RUN(tensors);
  RUN(windows);
  RUN(layers);
  RUN(dropout);
  RUN(rnn);
  RUN(library);
}
